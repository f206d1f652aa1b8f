/** Plays on from one moment for a while, and notes each later moment that shows something new. */

import type { DriverSnapshot } from "../driver/live-driver.ts";
import { groupsRead } from "../driver/program-reads.ts";
import { Chooser } from "./chooser.ts";
import { hasPassed } from "./deadline.ts";
import type { News } from "./features.ts";
import type { Batch, Discovery, Effects, Route } from "./messages.ts";
import { keysIn, type Move } from "./moves.ts";
import { isFault, type Player, type Stop } from "./player.ts";
import type { Random } from "./random.ts";
import type { Sensors } from "./sensors.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface Searcher {
  readonly player: Player;
  readonly vocabulary: Vocabulary;
  readonly sensors: Sensors;
  /** Past this frame, a case would be near its limit. */
  readonly lastFrame: number;
}

type Origin = Pick<Discovery, "start" | "moves" | "kept">;

/** So that the case stays within the limit of steps, beside its own. */
const MOST_MOVES = 5000;
/** How long play goes on from a start, or after it last ran new code. */
const SPELL_FRAMES = [50, 50, 100, 100, 100, 200, 200, 400, 1000];
/** Longer, since the way to where a seed first tells has nothing new. */
const FRAMES_FROM_OTHER_START = [200, 400, 1000];
const Chance = {
  cycle: 0.08,
  cycleAtExtreme: 0.45,
  eachKey: 0.3,
  eachKeyAtFirst: 0.9,
  patience: 0.85,
  givingUp: 0.8,
  otherStart: 0.8,
  saving: 0.05,
  savingAtEnd: 0.5,
} as const;
/** Past so many in a batch, few more of the snapshots would be kept. */
const SURE_SAVES = 10;
const KNOWN_STATES = 3;
const CYCLE_LENGTHS = [1, 1, 1, 2, 2, 3, 4, 6];
const FRAMES_AFTER_A_NEW_STATE = 20;
const LEAST_FRAMES_TO_LEARN_KEYS = 100;
/** At most, with the wait for the program to take the keys. */
const TYPING_FRAMES = { character: 20, waiting: 250 } as const;
/** BASIC that has not looked for a key for `after` frames is working, and is waited for. No key matters, and its variables are only on their way. */
const BUSY_FRAMES = { after: 15, most: 600 } as const;

export class Spells {
  readonly moments: Discovery[] = [];
  readonly stops: (Route & { readonly stop: Stop })[] = [];
  readonly effects: Effects = {};
  readonly chooser: Chooser;
  private hasLearntKeys = false;
  private saves = 0;

  constructor(
    private readonly searcher: Searcher,
    private readonly batch: Batch,
    private readonly random: Random,
  ) {
    this.chooser = new Chooser(searcher.player, searcher.vocabulary, random, batch.experience);
  }

  get framesLeft(): number {
    return hasPassed(this.batch.deadline) ? 0 : this.batch.mostFrames - this.searcher.player.frames;
  }

  /** Gives a moment that had new code or a new state, and from which play can go on. */
  playFrom(origin: Origin): Discovery | undefined {
    const { random, batch, moments } = this;
    const { isExtreme, isFresh, recent, depth } = batch.starts[origin.start]!;
    const isStart = origin.moves.length === 0;
    const first = moments.length;
    const snapshot = this.searcher.player.differences.snapshotOf(origin.kept!.snapshot);
    this.goTo(snapshot);
    this.learnKeys();
    if (isStart && depth === 0 && this.chooser.variesStart && random.chance(Chance.otherStart)) {
      const { move } = this.searcher.player.play(this.chooser.start());
      this.play({ ...origin, moves: [move] }, this.strategy([], false), random.oneOf(FRAMES_FROM_OTHER_START));
    } else if (random.chance(isStart && isExtreme ? Chance.cycleAtExtreme : Chance.cycle))
      this.play(origin, this.strategy([...recent, ...origin.moves], true), random.oneOf(SPELL_FRAMES));
    else if (random.chance((isFresh || !isStart ? Chance.eachKeyAtFirst : Chance.eachKey) * this.chooser.stillness))
      for (const [index, move] of this.chooser.likeliest().entries()) {
        if (index > 0) this.goTo(snapshot);
        this.play(origin, () => move, 0);
      }
    else this.play(origin, this.strategy([...recent, ...origin.moves], false), random.oneOf(SPELL_FRAMES));
    const leads = moments.slice(first).filter(({ kept }) => kept);
    return leads.findLast(({ code }) => code.length > 0) ?? leads.findLast(({ state }) => state);
  }

  private goTo(snapshot: DriverSnapshot): void {
    this.searcher.player.goTo(snapshot);
    this.searcher.sensors.forget();
  }

  /** Makes at least one move, and goes on for `frames` after the last that ran new code. */
  private play({ start, moves: earlier }: Origin, choose: () => Move, frames: number): void {
    const { player, sensors, lastFrame, vocabulary } = this.searcher;
    const { driver } = player;
    const moves = [...earlier];
    const depth = this.batch.starts[start]!.depth;
    // One pass of a loop in BASIC can take longer than a press.
    const isPatient = vocabulary.isAllBasic && (frames === 0 || this.random.chance(Chance.patience));
    const hasRoom = (): boolean => this.framesLeft > 0 && driver.frame < lastFrame && depth + moves.length < MOST_MOVES;
    const make = (move: Move, untilListening: boolean): Stop | undefined => {
      const played = player.play(this.withinBatch(move), untilListening);
      moves.push(played.move);
      return played.stop;
    };

    let stop: Stop | undefined;
    let isStill = true;
    // In a game that waits for its player, going on through known states finds little.
    let patience = this.random.chance(Chance.givingUp * this.chooser.stillness)
      ? KNOWN_STATES
      : Number.POSITIVE_INFINITY;
    for (let end = driver.frame + frames; !stop && driver.frame <= end && hasRoom(); ) {
      const [move, before, isFirst] = [choose(), sensors.state, moves.length === earlier.length];
      stop = make(move, isPatient && move.do === "hold" && this.framesLeft > BUSY_FRAMES.most);
      if (!stop && this.isBusy && hasRoom()) stop = make({ do: "wait", frames: BUSY_FRAMES.most }, true);
      const news = sensors.take(!stop);
      isStill = sensors.state === before;
      if ((move.do === "hold" || move.do === "wait") && !stop && !isFirst)
        this.noteEffect(move.do === "hold" ? move.key : "wait", !isStill);
      if (news.code.length > 0) {
        end = driver.frame + frames;
        stop ??= this.stuck();
      } else if (news.state) end = Math.max(end, driver.frame + FRAMES_AFTER_A_NEW_STATE);
      if (news.code.length + news.values.length > 0 || news.state) {
        const kept =
          !stop && this.isWorthSaving(news, driver.frame > end) ? { snapshot: player.differences.now() } : undefined;
        if (kept) this.saves++;
        const route = kept || news.code.length > 0 ? [...moves] : [];
        this.moments.push({ start, moves: route, frame: driver.frame, ...news, kept });
      }
      if (news.state || news.code.length > 0) patience = Math.max(patience, KNOWN_STATES);
      else if (!isStill) patience--;
      if (frames === 0 || patience === 0) break;
    }
    if (frames > 0 && isStill) stop ??= this.stuck();
    if (isFault(stop) || stop?.kind === "goal") this.stops.push({ start, moves, frame: driver.frame, stop });
  }

  /** Only machine code can be proved to be. */
  private stuck(): Stop | undefined {
    return this.searcher.vocabulary.isAllBasic ? undefined : this.searcher.player.stuck();
  }

  /** Nearly every move gives some wide source a new value, and saving takes as long as a few frames. */
  private isWorthSaving({ code, state, values }: News, isLast: boolean): boolean {
    if (code.length > 0 || values.some(({ source }) => !this.batch.wideSources.has(source))) return true;
    const chance = state ? 1 : isLast ? Chance.savingAtEnd : Chance.saving;
    return this.random.chance(chance * Math.min(1, (SURE_SAVES / (1 + this.saves)) ** 2));
  }

  private noteEffect(key: string, hasChanged: boolean): void {
    // There are hundreds of pairs of keys, and each batch is sent all that is noted.
    if (keysIn(key).length > 1 && !this.chooser.weighs(key)) return;
    this.effects[key] ??= { presses: 0, changes: 0 };
    this.effects[key].presses++;
    this.effects[key].changes += Number(hasChanged);
  }

  private get isBusy(): boolean {
    const { player, vocabulary } = this.searcher;
    return vocabulary.isAllBasic && player.framesUnheard > BUSY_FRAMES.after * (player.model.screen.slowness ?? 1);
  }

  /** Either the last few moves again and again, since what has raised a count may raise it further, or fresh ones. */
  private strategy(history: readonly Move[], repeats: boolean): () => Move {
    const { random, chooser } = this;
    const keepsWaits = random.chance(0.3);
    const made = history.filter((move) => move.do !== "start" && (keepsWaits || move.do !== "wait"));
    const cycle = repeats ? made.slice(-random.oneOf(CYCLE_LENGTHS)) : [];
    let turn = 0;
    return () => {
      const again = random.chance(0.2) ? made.at(-random.between(1, 2)) : undefined;
      const wanted = cycle.length > 0 ? cycle[turn % cycle.length] : again;
      const move = chooser.next(wanted);
      if (move === wanted || move.do !== "wait") turn++;
      if (move.do !== "wait") made.push(move);
      return move;
    };
  }

  /** Once in a batch. BASIC reads all of the keys at once, so there is nothing to learn. */
  private learnKeys(): void {
    const { player, vocabulary } = this.searcher;
    if (vocabulary.isAllBasic && !player.driver.program.compiled) return;
    if (this.hasLearntKeys || this.framesLeft < LEAST_FRAMES_TO_LEARN_KEYS) return;
    this.hasLearntKeys = true;
    const { groups, frames } = groupsRead(player.driver.model, player.machine);
    this.chooser.learn(groups);
    player.frames += frames;
  }

  private withinBatch(move: Move): Move {
    const { slowness = 1 } = this.searcher.player.model.screen;
    const typing =
      move.do === "type" ? move.text.length * TYPING_FRAMES.character * slowness + TYPING_FRAMES.waiting : 0;
    const frames = move.do === "wait" ? move.frames : move.do === "hold" ? move.hold + move.gap : typing;
    return frames > this.framesLeft ? { do: "wait", frames: Math.max(1, this.framesLeft) } : move;
  }
}
