/** A record from before the rules of a verdict holds fewer facts, and is judged by those that it has. */

import type { RunRecord } from "./format.ts";

export const isEarlier = (record: RunRecord): boolean => record.lookahead === undefined;

/** An action as an earlier release kept it. */
export const earlierAction = ({ untilRead: _, exactGap: __, ...action }: Record<string, unknown>): typeof action =>
  action;

/** `record` without the facts that an earlier release did not keep. */
export function withoutLaterFacts({ lookahead: _, program, steps, ...record }: RunRecord): RunRecord {
  const { data: _data, symbols: _symbols, ...earlierProgram } = program;
  return {
    ...record,
    program: earlierProgram,
    steps: steps.map(({ action, read: _read, stuck: _stuck, leaving: _leaving, ownText: _ownText, ...step }) => ({
      ...step,
      action: earlierAction(action),
    })),
  };
}
