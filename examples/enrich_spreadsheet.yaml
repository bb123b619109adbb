# weir run examples/enrich_spreadsheet.yaml --input sheet=@companies.csv
# The sheet has a column "domain". The service answers GET /companies/DOMAIN with {"industry": ..., "employees": ...}.
name: Enrich a spreadsheet
description: Looks up each row of a CSV file, five at a time, and gives the file back with the new columns.
inputs:
  sheet: {to: read.file, required: true, description: A CSV file with a column "domain"}
nodes:
  read: {type: csv_read, label: Read the sheet}
  look_up:
    type: map
    label: Look up each row
    config:
      concurrency: 5
      per_second: 20
      workflow:
        inputs:
          item: add.given
        nodes:
          fetch:
            type: http_request
            confirm: false
            config: {url: '${{ vars.LOOKUP_URL }}/companies/{{ inputs.item.domain }}', maxRetries: 3, retryDelay: 1}
          add:
            type: data_mapper
            inputs: [given, found]
            outputs:
              row: "merge(given, {industry: found['industry'] ?? null, employees: found['employees'] ?? null, problem: found['message'] ?? null})"
        edges:
          - fetch.json -> add.found
          - fetch.error -> add.found
        outputs:
          row: add.row
  rows:
    type: data_mapper
    label: Gather the rows
    inputs: [results]
    outputs: {rows: "pluck(results, 'row')"}
  write: {type: csv_write, label: Write the sheet}
edges:
  - read.rows -> look_up.items
  - look_up.results -> rows.results
  - rows.rows -> write.rows
outputs:
  sheet: write.file
