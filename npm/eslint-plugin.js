// Shows shapelint's findings in ESLint, with an ESLint rule for each of its rules.
'use strict';
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { name, version } = require('../package.json');
const { findingsFor } = require('./eslint-findings.js');

/** @import { Linter, Rule } from 'eslint' */
/** @import { Finding } from './index.d.ts' */

const ruleIds = fs.readdirSync(path.join(__dirname, '../docs/rules'))
  .filter((file) => file !== 'README.md')
  .map((file) => path.basename(file, '.md'));

/**
 * ESLint has no related locations, so the message names the access that suffers most.
 * @param {Finding} finding
 */
function describe({ message, related }) {
  const access = related.find(({ kind }) => kind === 'access');
  return access ? `${message} (hottest access: ${access.file}:${access.line}:${access.column})` : message;
}

/**
 * @param {string} id
 * @returns {Rule.RuleModule}
 */
function makeRule(id) {
  return {
    meta: {
      type: 'suggestion',
      docs: { description: `shapelint's ${id}, which \`npx shapelint rule ${id}\` explains` },
      schema: [],
      messages: { finding: '{{text}}' },
    },
    create: (context) => ({
      Program() {
        for (const finding of findingsFor(context).filter(({ rule }) => rule === id)) {
          const start = { line: finding.line, column: finding.column - 1 };
          const end = { line: finding.endLine, column: finding.endColumn - 1 };
          context.report({ loc: { start, end }, messageId: 'finding', data: { text: describe(finding) } });
        }
      },
    }),
  };
}

/** @type {Linter.Config} */
const recommended = {
  name: 'shapelint/recommended',
  rules: Object.fromEntries(ruleIds.map((id) => [`shapelint/${id}`, id === 'expectation' ? 'error' : 'warn'])),
};

/** @type {typeof import('./eslint-plugin.d.ts')} */
const plugin = {
  meta: {
    name,
    // `eslint --cache` keeps a file's results while that file and the plugins' versions stay the same, but another
    // file's change can move its findings. A version that never repeats keeps it from showing stale ones.
    get version() {
      return `${version}+${randomUUID()}`;
    },
  },
  rules: Object.fromEntries(ruleIds.map((id) => [id, makeRule(id)])),
  configs: { recommended },
};
recommended.plugins = { shapelint: plugin };

module.exports = plugin;
