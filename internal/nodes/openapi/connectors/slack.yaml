openapi: 3.1.0
info: {title: Slack, version: '1'}
servers: [{url: 'https://slack.com/api'}]
paths:
  /chat.postMessage:
    post:
      operationId: post_message
      summary: Post a message
      description: Posts a message to a Slack channel, or to a thread in one.
      requestBody:
        required: true
        content:
          application/json; charset=utf-8:
            schema:
              required: [channel, text]
              properties:
                channel: {$ref: '#/components/schemas/Channel'}
                text: {type: string, format: multiline, description: 'What it says. With blocks, this is only for notifications.'}
                thread_ts: {type: string, description: 'The ts of the message that starts the thread, to reply there.'}
                blocks: {type: array, items: {type: object}, description: A Block Kit layout. It is sent as it is.}
                mrkdwn: {type: boolean, description: 'Read the text as Slack''s markup, with its links and mentions. Otherwise it is shown as typed.'}
      responses:
        '200':
          description: The message.
          content:
            application/json:
              schema:
                properties:
                  ts: {type: string, description: The message's id within its channel.}
                  channel: {type: string, description: The channel's id.}
  /reactions.add:
    post:
      operationId: add_reaction
      summary: Add a reaction
      description: Reacts to a Slack message with an emoji.
      requestBody:
        required: true
        content:
          application/json; charset=utf-8:
            schema:
              required: [channel, timestamp, name]
              properties:
                channel: {$ref: '#/components/schemas/Channel'}
                timestamp: {type: string, description: The message's ts.}
                name: {type: string, description: 'The emoji''s name with no colons, such as eyes.'}
      responses:
        '200':
          description: It was added.
          content: {application/json: {schema: {type: object}}}
  /conversations.history:
    get:
      operationId: list_messages
      summary: List messages
      description: Gives one page of a Slack channel's messages, newest first.
      parameters:
        - {name: channel, in: query, required: true, schema: {$ref: '#/components/schemas/Channel'}}
        - {name: oldest, in: query, schema: {type: string}, description: Only those after this ts.}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                properties:
                  messages: {type: array, description: Each has its text and ts.}
                  response_metadata: {$ref: '#/components/schemas/Next'}
  /conversations.list:
    get:
      operationId: list_channels
      summary: List channels
      description: Gives one page of a Slack workspace's channels.
      parameters:
        - name: types
          in: query
          explode: false
          description: The kinds to list. Without it, public channels.
          schema: {type: array, items: {type: string, enum: [public_channel, private_channel, mpim, im]}}
        - {name: exclude_archived, in: query, schema: {type: boolean}, description: Leave out archived channels.}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                properties:
                  channels: {type: array, description: Each has its id and name.}
                  response_metadata: {$ref: '#/components/schemas/Next'}
components:
  schemas:
    Channel: {type: string, description: 'The channel''s id, such as C0123456789.'}
    Next: {type: object, description: 'Its next_cursor, unless empty, leads to the next page.'}
  parameters:
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 999}, description: The most that a page holds.}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The next_cursor of the page before.}
