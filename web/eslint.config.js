import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import ts from 'typescript-eslint';

const inCatalogue = 'Wording belongs in src/wording.';

export default defineConfig(
  globalIgnores(['dist', 'test-results', 'src/api/schema.d.ts']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['src/**'],
    ignores: ['**/*.test.*'],
    plugins: { 'react-hooks': hooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXText[value=/[A-Za-z]/]', message: inCatalogue },
        { selector: 'JSXAttribute[name.name=/^(aria-label|title|label|placeholder|alt)$/] > Literal[value=/[A-Za-z]/]', message: inCatalogue },
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Show text as text, or with <Markdown>.' },
      ],
      'no-restricted-properties': ['error', { object: 'JSON', message: 'Use src/json, which keeps digits and key order.' }],
    },
  },
  { files: ['src/json/**'], rules: { 'no-restricted-properties': 'off' } },
  {
    files: ['src/model/**', 'src/json/**'],
    rules: {
      'no-restricted-globals': ['error', 'window', 'document', 'navigator', 'localStorage'],
      'no-restricted-imports': ['error', 'react', '@xyflow/react'],
    },
  },
);
