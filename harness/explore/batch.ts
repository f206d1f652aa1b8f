/** A worker's share of the search: some frames of play from given snapshots. What it finds follows from the batch alone. */

import type { JobServices } from "../run/options.ts";
import type { Batch, BatchResult, Discovery } from "./messages.ts";
import { keptFor, Player } from "./player.ts";
import { Random } from "./random.ts";
import { Sensors } from "./sensors.ts";
import { type Searcher, Spells } from "./spells.ts";
import type { Subject } from "./subject.ts";
import { vocabularyOf } from "./vocabulary.ts";

/** Of the moments that have new values and no new code. */
const mostKeptFor = (frames: number): number => 7 + Math.round(frames / 250);
/** New code, or a new state, is played on from at once, and not only when a later batch is given it. */
const CHANCE_OF_FOLLOWING = 0.6;

const searcherFor = keptFor((subject, services): Searcher => {
  const player = new Player(subject, services);
  const vocabulary = vocabularyOf(player.plan);
  player.countsFramesUnheard = vocabulary.isAllBasic;
  return { player, vocabulary, sensors: new Sensors(player, vocabulary.isAllBasic), lastFrame: subject.maxFrames / 2 };
});

/** A moment is worth keeping for the last, the highest and the lowest new value of a source, and more so if those are rare. */
function worthKeeping(all: readonly Discovery[], most: number): Set<Discovery> {
  const moments = all.filter(({ kept }) => kept);
  const bySource = new Map<number, { moment: Discovery; number: number }[]>();
  for (const moment of moments)
    for (const { source, number = 0 } of moment.values) {
      if (!bySource.has(source)) bySource.set(source, []);
      bySource.get(source)!.push({ moment, number });
    }
  const worth = new Map(
    moments.flatMap((moment, index) => (moment.state ? [[moment, (1 + index) / moments.length]] : [])),
  );
  for (const values of bySource.values()) {
    const inOrder = values.toSorted((a, b) => a.number - b.number);
    const hasOrder = inOrder[0]!.number !== inOrder.at(-1)!.number;
    for (const { moment } of new Set([values.at(-1)!, ...(hasOrder ? [inOrder[0]!, inOrder.at(-1)!] : [])]))
      worth.set(moment, (worth.get(moment) ?? 0) + 1 / Math.sqrt(values.length));
  }
  const best = [...worth].sort(([, a], [, b]) => b - a).slice(0, most);
  return new Set([...all.filter(({ code }) => code.length > 0), ...best.map(([moment]) => moment)]);
}

export function playBatch(subject: Subject, batch: Batch, services: JobServices): BatchResult {
  const searcher = searcherFor(subject, services);
  const { player, sensors } = searcher;
  const random = new Random(batch.seed);
  const spells = new Spells(searcher, batch, random);
  player.frames = 0;
  sensors.beginBatch(batch.features, batch.known, batch.wideSources);

  let [startsUsed, longest] = [0, 0];
  for (let lead: Discovery | undefined; spells.framesLeft > 0 && player.frames < batch.frames; ) {
    const before = player.frames;
    if (lead && random.chance(CHANCE_OF_FOLLOWING)) lead = spells.playFrom(lead);
    else {
      const start = startsUsed++ % batch.starts.length;
      lead = spells.playFrom({ start, moves: [], kept: batch.starts[start]! });
    }
    longest = Math.max(longest, player.driver.frame - player.start.frame);
    // A move that is refused takes no time.
    player.frames = Math.max(player.frames, before + 1);
  }

  const { moments, stops, effects } = spells;
  const kept = worthKeeping(moments, mostKeptFor(batch.frames));
  const discoveries = moments.filter((moment) => kept.has(moment));
  const others = moments.flatMap((moment) => (kept.has(moment) ? [] : moment.values));
  const otherValues = Uint32Array.from(others.flatMap(({ slot, source }) => [slot, source]));
  const [{ frames, claims }, { comparedKeys }] = [player, sensors];
  return {
    frames,
    longest,
    startsUsed,
    discoveries,
    otherValues,
    stops,
    effects,
    comparedKeys,
    variesStart: spells.chooser.variesStart,
    checked: claims.checked,
  };
}
