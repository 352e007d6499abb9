import js from '@eslint/js';
import globals from 'globals';

// Paths are from the project's root, where `npm run lint` runs ESLint.
export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-unused-vars': ['error', {argsIgnorePattern: '^_$'}],
      'prefer-const': 'error',
    },
  },
  {
    files: ['src/http/console/**'],
    languageOptions: {globals: globals.browser},
    rules: {
      // Nothing may turn text into markup.
      'no-restricted-properties': ['error', {property: 'innerHTML'}, {property: 'insertAdjacentHTML'}],
    },
  },
  {files: ['tests/console/**'], languageOptions: {globals: {...globals.node, ...globals.browser}}},
];
