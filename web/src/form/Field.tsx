import './form.css';
import { useId, type ReactNode } from 'react';
import { t } from '../wording';

export interface FieldProblem {
  message: string;
  hint?: string;
  severity?: string;
}

interface FieldProps {
  label: string;
  description?: string;
  required?: boolean;
  problems?: FieldProblem[];
  /** Puts the control before its label, as a checkbox wants. */
  inline?: boolean;
  /** Shown at the end of the label's row. */
  aside?: ReactNode;
  children: (control: { id: string; describedBy: string; invalid: boolean }) => ReactNode;
}

/** A control with its label, description and problems. */
export function Field({ label, description, required, problems = [], inline, aside, children }: FieldProps): ReactNode {
  const id = useId();
  const control = children({ id, describedBy: `${id}-notes`, invalid: problems.some((problem) => problem.severity !== 'warning') });
  return (
    <div className="field">
      <div className="field-head">
        {inline && control}
        {/* A label does not focus a code box by itself. */}
        <label htmlFor={id} onClick={() => document.getElementById(id)?.focus()}>
          {label}
        </label>
        {required && <span className="muted small">{t.form.required}</span>}
        {aside && <span className="field-aside">{aside}</span>}
      </div>
      {!inline && control}
      <div id={`${id}-notes`} className="field-notes">
        {problems.map((problem, i) => (
          <p key={i} className="field-problem" data-tone={problem.severity === 'warning' ? 'warning' : 'danger'}>
            {problem.message} {problem.hint}
          </p>
        ))}
        {description && <p className="muted small">{description}</p>}
      </div>
    </div>
  );
}
