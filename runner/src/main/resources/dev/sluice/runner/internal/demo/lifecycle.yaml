poll: 1s
projects:
  demo:
    workflow: lifecycle
    repo: ./shop
    sandbox: {enabled: false}    # the demo runs only Sluice's own scripts, and needs no bubblewrap
    workers: {slots: 3}
    agent: {type: command, command: [sh, ./scripted-agent.sh]}
    forge:
      type: local
      checkCommand: 'for script in *.sh; do test ! -f "$script" || sh -n "$script" || exit 1; done'
    gates: {maxChangedLines: 100}
    verify:
      # The repository's checkout stands for production.
      type: command
      command: |
        git -C {{repository}} rev-list HEAD | grep "$SLUICE_MERGE_SHA"
      interval: 1s
