export const testMode = {
  standIn: 'Stand-in',
  stoodIn: 'A stand-in answered.',
  changedNothing: 'It changed nothing outside the run.',
  ways: 'More ways to test',
  before: (node: string) => `Paused before ${node}.`,
  next: 'Next step',
  rest: 'Continue',
};
