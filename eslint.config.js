import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';

const MARKUP = '/^(innerHTML|outerHTML|insertAdjacentHTML|srcdoc)$/';

export default [
  js.configs.recommended,
  {
    plugins: {stylistic},
    rules: {
      'no-undef': 'off', // tsc knows the browser's names
      'curly': 'error',
      'eqeqeq': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-syntax': ['error', {
        selector: `Identifier[name=${MARKUP}]`,
        message: 'Names come from users, and must stay text.',
      }],
      'stylistic/indent': ['error', 2],
      'stylistic/max-len': ['error', 120],
      'stylistic/quotes': ['error', 'single'],
      'stylistic/semi': 'error',
    },
  },
];
