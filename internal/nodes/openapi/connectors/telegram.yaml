openapi: 3.1.0
info: {title: Telegram, version: '1'}
servers: [{url: 'https://api.telegram.org'}]
# The {token} is escaped because it is no parameter: a credential of the kind "path" fills it in.
paths:
  /bot%7Btoken%7D/sendMessage:
    post:
      operationId: send_message
      summary: Send a message
      description: Sends text to a Telegram chat, as a bot.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [chat_id, text]
              properties:
                chat_id: {$ref: '#/components/schemas/Chat'}
                text: {type: string, format: multiline, minLength: 1, description: 'What it says, in up to 4,096 characters.'}
                parse_mode: {type: string, enum: [MarkdownV2, HTML], description: 'The markup that the text is in. Without it, the text is shown as typed.'}
                disable_notification: {type: boolean, description: Deliver it with no sound.}
      responses:
        '200': {$ref: '#/components/responses/Message'}
  /bot%7Btoken%7D/sendDocument:
    post:
      operationId: send_document
      summary: Send a file
      description: Sends a file to a Telegram chat, as a bot.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              required: [chat_id, document]
              properties:
                chat_id: {$ref: '#/components/schemas/Chat'}
                document: {type: string, format: binary, description: 'The file, of up to 50 MB.'}
                caption: {type: string, description: 'Text below it, in up to 1,024 characters.'}
      responses:
        '200': {$ref: '#/components/responses/Message'}
  /bot%7Btoken%7D/getUpdates:
    get:
      operationId: get_updates
      summary: Get updates
      description: Gives what has been sent to a Telegram bot that has no webhook, oldest first.
      parameters:
        - {name: offset, in: query, schema: {type: integer}, description: One more than the last update_id that was handled. Telegram then forgets the earlier ones.}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 100}, description: The most to give.}
      responses:
        '200':
          description: The updates.
          content:
            application/json:
              schema:
                properties:
                  result: {type: array, description: 'Each has an update_id, and most have a message.'}
components:
  schemas:
    Chat: {type: [string, integer], description: 'The chat''s id, or a channel''s @name.'}
  responses:
    Message:
      description: The message.
      content:
        application/json:
          schema:
            properties:
              result: {type: object, description: 'The message, with its message_id and chat.'}
