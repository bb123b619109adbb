export const testMode = {
  standIn: 'Stand-in',
  stoodIn: 'A stand-in answered.',
  changedNothing: 'It changed nothing outside the run.',
  ways: 'More ways to test',
  before: (node: string) => `Paused before ${node}.`,
  next: 'Next step',
  rest: 'Continue',
  saveCase: 'Save as a test',
  caseHint: (file: string) => `Put ${file} beside the workflow's file, and run it with weir test. It holds this run's data, so read it before you share it.`,
  caseText: 'The test case',
};
