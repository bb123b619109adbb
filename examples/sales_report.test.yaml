# weir test examples/sales_report.test.yaml
cases:
  - name: cities are ranked by what was paid
    expect:
      outputs:
        report: |
          1. Rome: 75 EUR
          2. Oslo: 60 EUR
