poll: 1s
projects:
  demo:
    repo: ./shop
    agent: {type: command, command: [sh, ./scripted-agent.sh, clumsy]}
    retry: {network: [1s]}
