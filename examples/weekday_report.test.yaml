# weir test examples/weekday_report.test.yaml
cases:
  - name: Monday's report covers the weekend
    event: {scheduled_at: "2030-01-07 09:00", previous_at: "2030-01-04 09:00"}
    expect:
      outputs: {heading: "Report from 2030-01-04T09:00:00+01:00 until 2030-01-07T09:00:00+01:00"}
