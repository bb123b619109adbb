/** The addresses by which pages lead to each other. */
export const links = {
  /** With a run, the editor opens on that run's data. */
  editor: (workflow: string, run?: string) => `/workflows/${encodeURIComponent(workflow)}${run ? `?run=${encodeURIComponent(run)}` : ''}`,
  runsOf: (workflow: string) => `/runs?workflow=${encodeURIComponent(workflow)}`,
  failuresOf: (workflow: string) => `/runs?status=failed${workflow && `&workflow=${encodeURIComponent(workflow)}`}`,
  runsLabelled: (label: string) => `/runs?label=${encodeURIComponent(label)}`,
  question: (id: string) => `/inbox/${encodeURIComponent(id)}`,
  form: (id: string) => `/forms/${encodeURIComponent(id)}`,
  session: (id: string) => `/sessions/${encodeURIComponent(id)}`,
  chatPage: (workflow: string) => `/chat/${encodeURIComponent(workflow)}`,
  run: (id: string) => `/runs/${encodeURIComponent(id)}`,
};
