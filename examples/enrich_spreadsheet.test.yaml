# weir test examples/enrich_spreadsheet.test.yaml
cases:
  - name: a row that fails keeps its place, and says why
    vars: {LOOKUP_URL: "https://lookup.example"}
    inputs:
      sheet:
        $file: companies.csv
        text: |
          name;domain
          Ä;a.example
          B;b.example
    stand_ins:
      look_up/fetch: # One for each row.
        - json: {industry: =Tea, employees: 12}
        - $fails: Not found.
    expect:
      nodes:
        look_up/fetch:
          runs: 2
      outputs:
        sheet:
          $file: rows.csv
          text: |
            name,domain,industry,employees,problem
            Ä,a.example,'=Tea,12,
            B,b.example,,,Not found.
