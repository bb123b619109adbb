export const doctor = {
  remedies: 'Remedies',
  choose: 'Choose…',
  apply: 'Apply',
  destructive: 'This takes something away. Undo brings it back.',
  done: (what: string) => `Done: ${what}. Undo takes it back.`,
  overtaken: 'The workflow changed meanwhile, so the remedy was not taken.',
};
