export const visit = {
  fresh: 'New chat',
  missing: 'There is no chat here',
  missingHint: 'Check the address, or ask whoever gave it to you.',
  empty: 'Write a message to begin.',
  waiting: 'Waiting for a person to decide. You can leave this page and come back.',
  decided: 'This was put to a person.',
  failed: 'Something went wrong, and there is no answer. Try again.',
  stopped: 'Stopped.',
  silent: 'There was no answer to that.',
  question: 'A question for you',
  address: 'Once it is published, visitors chat at',
};
