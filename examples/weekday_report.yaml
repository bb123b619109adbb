# weir run examples/weekday_report.yaml --event '{"scheduled_at": "2030-01-07 09:00", "previous_at": "2030-01-04 09:00"}'
name: Weekday report
description: Starts by itself at 09:00 on weekdays in Berlin, and logs the period since its last run.
nodes:
  morning:
    type: schedule_trigger
    label: Every weekday
    config: {cron: "0 9 * * 1-5", timezone: Europe/Berlin}
  heading:
    type: prompt_template
    label: Write the heading
    inputs: [since, until]
    config: {template: "Report from {{ since ?? 'the beginning' }} until {{ until }}"}
  log: {type: logger, label: Log it}
edges:
  - morning.previous_at -> heading.since
  - morning.scheduled_at -> heading.until
  - heading.prompt -> log.message
outputs:
  heading: heading.prompt
