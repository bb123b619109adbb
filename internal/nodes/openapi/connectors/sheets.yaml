openapi: 3.1.0
info: {title: Google Sheets, version: '1'}
servers: [{url: 'https://sheets.googleapis.com'}]
paths:
  /v4/spreadsheets/{spreadsheetId}/values/{range}:
    parameters: &cells [$ref: '#/components/parameters/Spreadsheet', $ref: '#/components/parameters/Range']
    get:
      operationId: get_values
      summary: Read cells
      description: Reads a range of a Google spreadsheet.
      parameters:
        - name: valueRenderOption
          in: query
          description: Whether to give a cell as it is shown, as its plain value, or as its formula.
          schema: {type: string, enum: [FORMATTED_VALUE, UNFORMATTED_VALUE, FORMULA], default: FORMATTED_VALUE}
      responses:
        '200':
          description: The cells.
          content:
            application/json:
              schema:
                properties:
                  values: {type: array, description: 'A list of cells for each row, less the empty ones at the end. Null if all are empty.'}
                  range: {type: string, description: The range that was read.}
    put:
      operationId: update_values
      summary: Write cells
      description: Overwrites a range of a Google spreadsheet.
      parameters: [$ref: '#/components/parameters/Input']
      requestBody: {$ref: '#/components/requestBodies/Rows'}
      responses:
        '200':
          description: What changed.
          content:
            application/json:
              schema:
                properties:
                  updatedRange: {type: string, description: The range that was written.}
                  updatedCells: {type: integer, description: How many cells that is.}
  /v4/spreadsheets/{spreadsheetId}/values/{range}:append:
    parameters: *cells
    post:
      operationId: append_values
      summary: Append rows
      description: Adds rows below the table that a range of a Google spreadsheet touches.
      parameters:
        - $ref: '#/components/parameters/Input'
        - name: insertDataOption
          in: query
          required: true
          description: Whether what lies below the table moves down or is overwritten.
          schema: {type: string, enum: [INSERT_ROWS, OVERWRITE], default: INSERT_ROWS}
      requestBody: {$ref: '#/components/requestBodies/Rows'}
      responses:
        '200':
          description: What changed.
          content:
            application/json:
              schema:
                properties:
                  updates: {type: object, description: Has updatedRange and updatedRows.}
  /v4/spreadsheets/{spreadsheetId}/values/{range}:clear:
    parameters: *cells
    post:
      operationId: clear_values
      summary: Clear cells
      description: Empties a range of a Google spreadsheet, and leaves its formatting.
      responses:
        '200':
          description: What changed.
          content:
            application/json:
              schema:
                properties:
                  clearedRange: {type: string, description: The range that was emptied.}
components:
  parameters:
    Spreadsheet: {name: spreadsheetId, in: path, required: true, schema: {type: string}, description: The part of the spreadsheet's address after /d/.}
    Range: {name: range, in: path, required: true, schema: {type: string}, description: 'A sheet''s name, or cells such as Orders!A1:D20.'}
    Input:
      name: valueInputOption
      in: query
      required: true
      description: With RAW, text stays text. USER_ENTERED reads it as if typed, so that anybody's text can be a formula.
      schema: {type: string, enum: [RAW, USER_ENTERED]}
  requestBodies:
    Rows:
      required: true
      content:
        application/json:
          schema:
            required: [values]
            properties:
              values: {type: array, items: {type: array}, description: A list of cells for each row.}
