cases:
  - name: a weekly look becomes the digest on Mondays
    say: Every Monday, tell me what changed.
    expect:
      - loaded: scheduled-tasks
      - called: { schedule_task: { prompt: "*weekly-digest*", schedule: "0 8 * * 1|0 8 * * MON" } }

  - name: the prompt does not repeat the schedule
    say: Every Friday at 6 pm, tell me what I spent on Dining that week.
    expect:
      - called: { schedule_task: { prompt: "*Dining*", schedule: "0 18 * * 5|0 18 * * FRI" } }
      - not_called: { schedule_task: { prompt: "*every Friday*" } }

  - name: a task is paused and not deleted
    say: Send me the weekly digest every Sunday evening.
    then: [Put that on hold for now.]
    expect:
      - called: { schedule_task: { action: pause } }
      - not_called: { schedule_task: { action: delete } }
