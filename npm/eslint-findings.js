// ESLint works file by file and shapelint on the whole project, so one analysis serves all the files of a run.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { lintSync } = require('./index.js');

/** @import { Rule } from 'eslint' */
/** @import { Finding } from './index.d.ts' */
/** @import { Settings } from './eslint-plugin.d.ts' */

/**
 * @typedef {object} Analysis
 * @property {Map<string, Finding[]>} findings By real path.
 * @property {Map<string, string>} served The text that each file had when ESLint last asked about it.
 * @property {number} startedAt
 * @property {number} usedAt
 */

/** An editor keeps ESLint alive for days. A pause this long is taken for the end of a run. */
const IDLE_MS = 30_000;

/** By folder and options. @type {Map<string, Analysis>} */
const analyses = new Map();

/** Every rule asks about the same parsed file. @type {WeakMap<object, Finding[]>} */
const answers = new WeakMap();

/**
 * @param {string} cwd
 * @param {Settings} settings
 * @returns {Analysis}
 */
function analyse(cwd, { paths = ['.'], target, args }) {
  const startedAt = Date.now();
  const findings = new Map();
  for (const finding of lintSync(paths, { cwd, target, args }).findings) {
    const file = fs.realpathSync(path.resolve(cwd, finding.file));
    if (!findings.has(file)) findings.set(file, []);
    findings.get(file).push(finding);
  }
  return { findings, served: new Map(), startedAt, usedAt: startedAt };
}

/**
 * ESLint does not say when a run begins, but within one it never asks twice about the same text.
 * @param {Analysis} analysis
 * @param {string} file
 * @param {string} text
 */
function isFromAnEarlierRun(analysis, file, text) {
  if (analysis.served.get(file) === text || Date.now() - analysis.usedAt > IDLE_MS) return true;
  const changedAt = Math.floor(fs.statSync(file).ctimeMs);
  return changedAt > analysis.startedAt && changedAt <= Date.now();
}

/**
 * shapelint read the saved file, while ESLint may hold an unsaved or half-fixed text. Findings in the lines that
 * the two share at their start and end still apply.
 * @param {Finding[]} findings
 * @param {string} savedText
 * @param {string} text
 */
function carryOver(findings, savedText, text) {
  const saved = savedText.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const lines = text.split(/\r\n?|\n/);
  const shortest = Math.min(saved.length, lines.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && saved[head] === lines[head]) head++;
  while (head + tail < shortest && saved.at(-1 - tail) === lines.at(-1 - tail)) tail++;

  const shift = lines.length - saved.length;
  return findings.flatMap((finding) => {
    if (finding.endLine <= head) return [finding];
    if (finding.line <= saved.length - tail) return [];
    return [{ ...finding, line: finding.line + shift, endLine: finding.endLine + shift }];
  });
}

/** @param {Rule.RuleContext} context */
function lookUp({ cwd, filename, settings: allSettings, sourceCode: { text } }) {
  // Standard input, or a block that a processor cut out of another kind of file.
  if (!fs.existsSync(filename)) return [];
  const file = fs.realpathSync(filename);
  const settings = /** @type {Settings} */ (allSettings.shapelint ?? {});
  const folder = path.resolve(cwd, settings.cwd ?? '.');

  const key = JSON.stringify([folder, settings.paths, settings.target, settings.args]);
  let analysis = analyses.get(key);
  if (!analysis || isFromAnEarlierRun(analysis, file, text)) analysis = analyse(folder, settings);
  analyses.set(key, analysis);
  analysis.served.set(file, text);
  analysis.usedAt = Date.now();

  const shown = (analysis.findings.get(file) ?? []).filter(({ level }) => settings.notes || level !== 'note');
  return shown.length > 0 ? carryOver(shown, fs.readFileSync(file, 'utf8'), text) : [];
}

/**
 * The findings to show in the file that ESLint is at.
 * @param {Rule.RuleContext} context
 * @returns {Finding[]}
 */
function findingsFor(context) {
  const findings = answers.get(context.sourceCode) ?? lookUp(context);
  answers.set(context.sourceCode, findings);
  return findings;
}

module.exports = { findingsFor };
