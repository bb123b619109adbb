openapi: 3.1.0
info: {title: GitHub, version: '1'}
servers: [{url: 'https://api.github.com'}]
paths:
  /repos/{owner}/{repo}/issues:
    parameters: [$ref: '#/components/parameters/Owner', $ref: '#/components/parameters/Repo']
    get:
      operationId: list_issues
      summary: List issues
      description: Gives one page of a GitHub repository's issues. Pull requests are among them, with the member pull_request.
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [open, closed, all], default: open}, description: Which to list.}
        - {name: labels, in: query, explode: false, schema: {type: array, items: {type: string}}, description: Only those with all of these labels.}
        - {name: since, in: query, schema: {type: string, format: date-time}, description: Only those changed since then.}
        - {name: sort, in: query, schema: {type: string, enum: [created, updated, comments], default: created}, description: What orders them.}
        - {name: direction, in: query, schema: {type: string, enum: [asc, desc], default: desc}, description: Which way.}
        - {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 30}, description: The most that a page holds.}
        - {name: page, in: query, schema: {type: integer, minimum: 1}, description: 'The page, from 1.'}
      responses:
        '200':
          description: A page.
          content: {application/vnd.github+json: {schema: {type: array}}}
    post:
      operationId: create_issue
      summary: Create an issue
      description: Opens an issue in a GitHub repository.
      requestBody:
        required: true
        content: {application/json: {schema: {required: [title], allOf: [$ref: '#/components/schemas/Fields']}}}
      responses:
        '201': {$ref: '#/components/responses/Issue'}
  /repos/{owner}/{repo}/issues/{issue_number}:
    parameters: &issue [$ref: '#/components/parameters/Owner', $ref: '#/components/parameters/Repo', $ref: '#/components/parameters/Number']
    get:
      operationId: get_issue
      summary: Get an issue
      description: Gives one GitHub issue or pull request.
      responses:
        '200': {$ref: '#/components/responses/Issue'}
    patch:
      operationId: update_issue
      summary: Update an issue
      description: Changes or closes a GitHub issue. What is left out stays as it is.
      requestBody:
        content:
          application/json:
            schema:
              allOf: [$ref: '#/components/schemas/Fields']
              properties:
                state: {type: string, enum: [open, closed], description: Closes it or opens it again.}
      responses:
        '200': {$ref: '#/components/responses/Issue'}
  /repos/{owner}/{repo}/issues/{issue_number}/comments:
    parameters: *issue
    post:
      operationId: create_comment
      summary: Add a comment
      description: Comments on a GitHub issue or pull request.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [body]
              properties:
                body: {type: string, format: multiline, description: 'What it says, in Markdown.'}
      responses:
        '201':
          description: The comment.
          content:
            application/vnd.github+json:
              schema:
                properties:
                  id: {type: integer, description: The comment's id.}
                  html_url: {type: string, description: Its page.}
components:
  parameters:
    Owner: {name: owner, in: path, required: true, schema: {type: string}, description: The user or organisation that has the repository.}
    Repo: {name: repo, in: path, required: true, schema: {type: string}, description: 'The repository''s name, without its owner.'}
    Number: {name: issue_number, in: path, required: true, schema: {type: integer}, description: The issue's number.}
  schemas:
    Fields:
      properties:
        title: {type: string, description: Its title.}
        body: {type: string, format: multiline, description: 'Its text, in Markdown.'}
        labels: {type: array, items: {type: string}, description: All of its labels. GitHub ignores them unless the token may push.}
        assignees: {type: array, items: {type: string}, description: 'The logins of all who are assigned, likewise.'}
  responses:
    Issue:
      description: The issue.
      content:
        application/vnd.github+json:
          schema:
            properties:
              number: {type: integer, description: Its number in the repository.}
              title: {type: string, description: Its title.}
              body: {type: [string, 'null'], description: 'Its text, or null.'}
              state: {type: string, description: Either open or closed.}
              labels: {type: array, description: Each has a name.}
              html_url: {type: string, description: Its page.}
