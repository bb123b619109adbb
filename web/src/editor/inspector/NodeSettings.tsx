import { useState, type ClipboardEvent, type ReactNode } from 'react';
import { TextBoxContext } from '../../form/context';
import { Field } from '../../form/Field';
import { JsonControl } from '../../form/scalars';
import { titleOf } from '../../form/schema';
import { SchemaForm } from '../../form/SchemaForm';
import { asList, asObject, asText, at, entriesOf, same, type Json } from '../../json';
import { can, hasSetting, portLists, settingSchema, takesFlowTags, typeOf, type NodeType } from '../../model/catalog';
import { isCurl } from '../../model/curl';
import { bindingOf, configOf, edgesAt, interfaceOf, nameIn, sameEnd, typeIdOf, type DocNode } from '../../model/document';
import { setSetting } from '../../model/edits';
import { portAt, setExposed } from '../../model/ports';
import { engineOf } from '../../model/references';
import { Icon, IconButton, Notice } from '../../ui';
import { t } from '../../wording';
import { SettingBox, SettingsOf } from '../code/SettingBox';
import { ProblemNotices } from '../ProblemList';
import { Remedies } from '../Remedies';
import { pasteCurl, takesCurl } from '../state/curl';
import { hasSamples, useCatalog, useDoc, useEditor, useEditorState } from '../state/store';
import { CredentialPicker } from './Credential';
import { isRegistered, RegisteredPicker } from './Registered';
import { Inbound } from './Inbound';
import { PortList } from './PortList';
import { Schedules } from './Schedule';
import { FormFields, isSource, SourceSetting } from './Sources';

const words = t.editor.inspector;

/** The inspector's name box and its Ports tab edit these. */
const editedElsewhere = ['instanceTitle', 'ports'];

interface Section {
  /** That of the first section is empty. */
  label: string;
  names: string[];
}

function sectionsOf(type: NodeType | undefined): Section[] {
  const fields = entriesOf(type?.configSchema.properties).flatMap(([name]) => (editedElsewhere.includes(name) || (name === 'token' && can(type, 'has_inbound_token')) ? [] : [name]));
  const namesIn = (elements: Json[]): string[] =>
    elements.map((element) => asText(at(element, 'scope')).replace('#/properties/', '').replaceAll('~1', '/').replaceAll('~0', '~')).filter((name) => fields.includes(name));
  const elements = asList(type?.uiSchema?.elements);
  const groups = elements.map((group) => ({ label: asText(at(group, 'label')), names: namesIn(asList(at(group, 'elements'))) })).filter(({ names }) => names.length > 0);
  const loose = new Set([...namesIn(elements), ...fields].filter((name) => !groups.some(({ names }) => names.includes(name))));
  return [{ label: '', names: [...loose] }, ...groups];
}

/** Says what feeds a setting's port, or offers to show the port. */
function Feed({ node, name }: { node: DocNode; name: string }): ReactNode {
  const [editor, catalog, doc] = [useEditor(), useCatalog(), useDoc()];
  const end = { node: node.id, port: name };
  const port = portAt(catalog, doc, 'inputs', end);
  const inputs = interfaceOf(doc, 'inputs').filter((entry) => sameEnd(bindingOf(entry), end));
  const sources = [...edgesAt(doc, 'inputs', end).map((edge) => nameIn(doc, edge.source)), ...inputs.map(({ id }) => words.fromInput(asText(id)))];
  if (sources.length > 0) {
    return (
      <span className="badge feed" data-tone="accent" title={words.wiredHint}>
        <Icon name="mdi:ray-end-arrow" size={14} />
        <span className="truncate">{words.wired(sources.join(', '))}</span>
      </span>
    );
  }
  if (port.origin !== 'declared' || port.exposed) return null;
  return <IconButton small className="on-demand" icon="mdi:power-plug-outline" label={words.showPort(port.name)} onClick={() => editor.edit((current) => setExposed(catalog, current, 'inputs', end, true))} />;
}

function Fold({ label, startsOpen, isForced, children }: { label: string; startsOpen: boolean; isForced: boolean; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details className="fold ruled" open={isOpen || isForced} onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="mdi:chevron-right" size={16} />
        {label}
      </summary>
      {(isOpen || isForced) && <div className="fields">{children}</div>}
    </details>
  );
}

/** A node's form, made from its type's schema alone. */
export function NodeSettings({ node }: { node: DocNode }): ReactNode {
  const [editor, catalog] = [useEditor(), useCatalog()];
  const problems = useEditorState((state) => state.problems).filter((problem) => problem.node === node.id);
  const isSampled = useEditorState(hasSamples);
  const [type, config] = [typeOf(catalog, node), configOf(node)];
  const set = (name: string, value: Json | undefined): void => editor.type((doc) => setSetting(catalog, doc, node.id, name, value));
  const problemsOf = (name: string): typeof problems => problems.filter(({ setting }) => setting === name);
  const fillFromCurl = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData.getData('text/plain');
    if (!isCurl(pasted)) return;
    event.preventDefault();
    event.stopPropagation();
    pasteCurl(editor, pasted, node.id);
  };

  const fieldsOf = (names: string[]): ReactNode =>
    names.map((name) => {
      const schema = settingSchema(type, name);
      if (isRegistered(node, name, schema)) return <RegisteredPicker key={name} {...{ node, name, schema }} problems={problemsOf(name)} onChange={(value) => set(name, value)} />;
      if (schema.format === 'credential') return <CredentialPicker key={name} {...{ node, name, schema }} problems={problemsOf(name)} onChange={(value) => set(name, value)} />;
      if (!Object.values<string>(portLists).includes(name) || !Array.isArray(at(config, name) ?? [])) {
        const plain = <SchemaForm key={name} schema={asObject(type?.configSchema)} only={[name]} value={config} onChange={(next) => set(name, at(next, name))} problemsOf={problemsOf} asideOf={() => <Feed node={node} name={name} />} />;
        if (name === 'url' && takesCurl(type)) {
          return (
            <div key={name} className="stack tight" onPasteCapture={fillFromCurl}>
              {plain}
              <p className="muted small">{t.curl.tip}</p>
            </div>
          );
        }
        if (!isSource(schema)) return plain;
        return (
          <SourceSetting key={name} {...{ node, name, schema }} problems={problemsOf(name)} aside={<Feed node={node} name={name} />} onChange={(value) => set(name, value)}>
            {plain}
          </SourceSetting>
        );
      }
      const label = titleOf(name, schema);
      return (
        <Field key={name} label={label} description={asText(schema.description)} problems={problemsOf(name)}>
          {(control) => <PortList {...control} {...{ label, schema }} path={[name]} value={at(config, name)} onChange={(value) => set(name, value)} />}
        </Field>
      );
    });

  const [main, ...groups] = sectionsOf(type);
  const others = entriesOf(config).filter(([name]) => type?.available !== false && !hasSetting(type, name) && !editedElsewhere.includes(name));
  const shown = [...[main, ...groups].flatMap((section) => section?.names ?? []), ...others.map(([name]) => name)];
  const isChanged = (name: string): boolean => !same(at(config, name) ?? settingSchema(type, name).default, settingSchema(type, name).default) && at(config, name) !== '';
  const takesTags = main?.names.some((name) => takesFlowTags(type, name) && !settingSchema(type, name).enum && settingSchema(type, name).type !== 'boolean');
  const hasCode = takesTags || shown.some((name) => engineOf(catalog, node, name));
  return (
    <SettingsOf value={node}>
      <TextBoxContext value={SettingBox}>
        <div className="fields padded">
          {type ? !can(type, 'is_note') && <p className="muted">{type.description}</p> : <Notice tone="warning">{words.unknownType(typeIdOf(node))}</Notice>}
          {!type && problems.map((problem, i) => <Remedies key={i} problem={problem} />)}
          {type?.available === false && <Notice tone="warning">{words.restricted}</Notice>}
          {type && <ProblemNotices problems={problems.filter(({ setting = '' }) => !shown.includes(setting))} />}
          <Inbound node={node} />
          {fieldsOf(main?.names ?? [])}
          <Schedules node={node} />
          {hasSetting(type, 'form_source') && <FormFields node={node} />}
          {(takesTags || (hasCode && !isSampled)) && (
            <p className="tip-line muted small">
              <Icon name="mdi:lightbulb-outline" size={15} />
              {[takesTags && t.editor.field.tagHint, !isSampled && t.editor.field.noSample].filter(Boolean).join(' ')}
            </p>
          )}
        </div>
        {groups.map(({ label, names }) => (
          <Fold key={label} label={label} startsOpen={names.some(isChanged)} isForced={names.some((name) => problemsOf(name).length > 0)}>
            {fieldsOf(names)}
          </Fold>
        ))}
      </TextBoxContext>
      {others.length > 0 && (
        <Fold label={words.others} startsOpen={!type} isForced={others.some(([name]) => problemsOf(name).length > 0)}>
          <p className="muted small">{words.othersHint}</p>
          {others.map(([name, value]) => (
            <Field key={name} label={name} problems={problemsOf(name)} aside={<IconButton small icon="mdi:close" label={t.form.remove(name)} onClick={() => set(name, undefined)} />}>
              {(control) => <JsonControl {...control} label={name} schema={{}} path={['', name]} value={value} onChange={(next) => set(name, next ?? null)} />}
            </Field>
          ))}
        </Fold>
      )}
    </SettingsOf>
  );
}
