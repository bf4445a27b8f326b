poll: 1s
projects:
  demo:
    repo: ./shop
    sandbox: {enabled: false}    # the demo runs only Sluice's own scripts, and needs no bubblewrap
    agent: {type: command, command: [sh, ./scripted-agent.sh, clumsy]}
    retry: {network: [1s]}
