/** Chooses the next move. */

import type { GuestValue } from "../../machines/machine.ts";
import { wordBytes } from "../../machines/words.ts";
import type { Experience } from "./messages.ts";
import { keysIn, type Move } from "./moves.ts";
import type { Player } from "./player.ts";
import type { Random } from "./random.ts";
import { TYPEABLE, type Vocabulary } from "./vocabulary.ts";

const EDGES = [0, -1, 0.5, 2.5, 100, 255, 256, 1000, 65536, 999999];
const LARGEST_ANSWER = 1e7;
const LIKELIEST = 6;
const MOST_ELEMENTS = 64;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const DIGITS = [..."0123456789"];
/** Of a board whose squares are named as A1 is. */
const SQUARES_IN_A_ROW = 8;
/** A console may be giving the program single keys. */
const CHANCE_OF_A_LINE = 0.85;
const FRAMES_FOR_A_PROMPT = 6;
/** What a key has beside its credits: if the listing compares with it, and if it is only mentioned there or in machine code. */
const CONSTANTS_CREDIT = { compared: 3, mentioned: 0.4 } as const;
/** The keys of a group share this, so that a button is tried sooner than one key of a keyboard. */
const GROUPS_CREDIT = 0.1;

export class Chooser {
  /** The groups of controls that the program has been seen to read. With none, any may be. */
  private groups: readonly (readonly string[])[] = [];
  private keysToTry: readonly { readonly key: string; readonly weight: number }[] = [];

  constructor(
    private readonly player: Player,
    private readonly vocabulary: Vocabulary,
    private readonly random: Random,
    private readonly experience: Experience,
  ) {
    this.learn([]);
  }

  learn(groups: readonly (readonly string[])[]): void {
    this.groups = groups;
    const compared = [...this.experience.comparedKeys].filter((key) => this.reads(keysIn(key).at(-1)));
    const keys = new Set([
      ...this.groupsToTry.flat(),
      ...this.vocabulary.compared.keys,
      ...this.vocabulary.keys,
      ...compared,
    ]);
    this.keysToTry = [...keys].map((key) => ({ key, weight: this.weightOf(key) }));
  }

  weighs(key: string): boolean {
    return this.keysToTry.some((each) => each.key === key);
  }

  /** `wanted` is a move to make again. It is put off, with a wait, if it may soon be possible. */
  next(wanted?: Move): Move {
    const { random, player } = this;
    const { prompt, model } = player;
    if (prompt === "busy") return { do: "wait", frames: FRAMES_FOR_A_PROMPT };
    if (wanted && player.takes(wanted)) return wanted;
    if (wanted?.do === "type" && !prompt && random.chance(0.8)) return { do: "wait", frames: 3 * FRAMES_FOR_A_PROMPT };
    if (prompt) return random.chance(0.1) ? this.wait(20) : this.line(prompt === "text");
    if (this.awaitsLine && random.chance(CHANCE_OF_A_LINE)) return this.line(random.chance(0.5));
    return random.choose<Move>(
      [10, () => this.hold()],
      [2, () => this.wait(random.oneOf([8, 40, 40, 200]))],
      [this.mayWantLine ? 1 + 3 * Math.log1p(this.linesWithCredit.length) : 0, () => this.line(random.chance(0.5))],
      [this.reads(model.playing!.besidePointer) ? 2 : 0, () => this.mouse()],
    );
  }

  /** RANDOMIZE may come before any input, and then only the moment of starting gives it another seed. */
  get variesStart(): boolean {
    const { model, plan, start } = this.player;
    const { isAllBasic, seedsByClock } = this.vocabulary;
    return isAllBasic && seedsByClock && "frameCounter" in model.playing! && plan.steps.length + start.frame === 0;
  }

  start(): Move {
    const { at, least } = this.player.model.playing!.frameCounter!;
    return { do: "start", at, bytes: wordBytes(this.random.between(least, 0xffff)) };
  }

  /** A few different moves, of which each is to be tried from this moment. */
  likeliest(): Move[] {
    const { random, player } = this;
    if (player.prompt || this.awaitsLine) return Array.from({ length: LIKELIEST }, () => this.next());
    const { hold, gap } = player.model.keyboard;
    const keys = this.keysToTry.map(({ key, weight }) => ({ key, weight: weight * (0.5 + random.fraction()) }));
    const best = keys.sort((a, b) => b.weight - a.weight).slice(0, LIKELIEST);
    const presses = best
      .filter(({ weight }) => weight > best[0]!.weight / 8)
      .map(({ key }) => this.press(key, hold, gap));
    const words = this.vocabulary.compared.texts.filter(({ length }) => length > 1);
    return this.mayWantLine && words.length > 0
      ? [...presses, { do: "type", text: `${random.oneOf(words)}\n` }]
      : presses;
  }

  /** Near 1 for a game that waits for its player, and low for one that moves by itself. */
  get stillness(): number {
    const { presses = 0, changes = 0 } = this.experience.effects.wait ?? {};
    return 1 - (0.8 * changes) / (presses + 1);
  }

  /** Where a prompt cannot be told, any program that reads letters may be at one. */
  private get mayWantLine(): boolean {
    return !this.player.model.playing!.prompt && this.reads("A");
  }

  private get awaitsLine(): boolean {
    const { model, machine } = this.player;
    return model.playing!.awaitsLine?.(machine) ?? false;
  }

  private reads(key: string | undefined): boolean {
    return this.groupsToTry.some((group) => group.includes(key!));
  }

  private get groupsToTry(): readonly (readonly string[])[] {
    return this.groups.length > 0 ? this.groups : this.groupsToGuess;
  }

  private get groupsToGuess(): readonly (readonly string[])[] {
    const { controls, menu } = this.player.model.playing!;
    return controls.filter((group) => !group.includes(menu!));
  }

  private get linesWithCredit(): string[] {
    return Object.keys(this.experience.credits).filter((name) => name.endsWith("\n"));
  }

  private wait(most: number): Move {
    return { do: "wait", frames: this.random.between(1, most) };
  }

  private mouse(): Move {
    const counts = (): number => this.random.oneOf([-1, 1]) * this.random.between(1, this.random.oneOf([10, 100]));
    return { do: "mouse", right: counts(), down: counts() };
  }

  /** Most for a key that the listing names, or that has led to new code, and the more so if it usually changes something. */
  private weightOf(key: string): number {
    const { credits, effects, comparedKeys } = this.experience;
    const { compared, keys } = this.vocabulary;
    const isMentioned = keys.includes(key) || comparedKeys.has(key);
    const named = compared.keys.includes(key)
      ? CONSTANTS_CREDIT.compared
      : isMentioned
        ? CONSTANTS_CREDIT.mentioned
        : 0;
    const credit = (credits[key] ?? 0) + named;
    const { presses = 0, changes = 0 } = effects[key] ?? {};
    const group = this.player.model.playing!.controls.find((each) => each.includes(key));
    return Math.sqrt(credit + GROUPS_CREDIT / (group?.length ?? 1)) * (0.12 + (changes + 1) / (presses + 2));
  }

  private key(): string {
    const { random } = this;
    if (random.chance(0.75)) return random.weighted(this.keysToTry, ({ weight }) => weight)!.key;
    return random.oneOf(random.oneOf(random.chance(0.8) ? this.groupsToTry : this.groupsToGuess));
  }

  /** A key that the case's steps have left down cannot be pressed. */
  private press(key: string, hold: number, gap: number): Move {
    const { driver, model } = this.player;
    const isDown = driver.keysDown.some((each) => model.keyboard.chord(key).includes(each));
    return isDown ? this.wait(hold) : { do: "hold", key, hold, gap };
  }

  private hold(): Move {
    const { random } = this;
    const { keyboard, screen } = this.player.model;
    // BASIC's INKEY$ gives nothing for two keys at once.
    const keys = [this.key(), ...(this.groups.length > 0 && random.chance(0.12) ? [this.key()] : [])];
    const slowness = screen.slowness ?? 1;
    const hold = random.choose(
      [5, () => keyboard.hold],
      [this.vocabulary.isAllBasic ? 2 : 4, () => random.between(1, 16 * slowness)],
      [1, () => random.between(16, 100)],
    );
    const gap = random.chance(0.8) ? keyboard.gap : random.between(0, 20 * slowness);
    return this.press(keys.includes("+") ? "+" : [...new Set(keys)].join("+"), hold, gap);
  }

  private line(isText: boolean): Move {
    const tried = this.linesWithCredit.map((text): Move => ({ do: "type", text }));
    const suited = tried.filter((move) => this.player.takes(move));
    if (suited.length > 0 && this.random.chance(0.3)) return this.random.oneOf(suited);
    return { do: "type", text: `${isText ? this.text() : this.number()}\n` };
  }

  /** The program may compare an answer with one of these, as with a number that is to be guessed. */
  private valuesNow(): GuestValue[] {
    const { model, machine } = this.player;
    return [...model.playing!.variables(machine)].flatMap(([, read]) => {
      const value = read();
      return value === undefined
        ? []
        : [this.random.oneOf(([value] as unknown[]).flat(4).slice(0, MOST_ELEMENTS)) as GuestValue];
    });
  }

  private number(): string {
    const { random } = this;
    const near = (values: readonly GuestValue[]): number => {
      const numbers = values.filter(
        (each): each is number => typeof each === "number" && Math.abs(each) < LARGEST_ANSWER,
      );
      return (random.oneOf(numbers) ?? 0) + random.oneOf([0, 0, 0, -1, 1]);
    };
    const number = random.choose(
      [3, () => near(this.vocabulary.compared.numbers)],
      [1, () => near(this.vocabulary.numbers)],
      [3, () => near(this.valuesNow())],
      [3, () => random.between(1, random.oneOf([3, 9, 9, 100]))],
      [1, () => random.oneOf(EDGES)],
    );
    return `${Number(number.toFixed(2))}`;
  }

  private text(): string {
    const { random } = this;
    const run = (characters: readonly string[], most: number): string =>
      Array.from({ length: random.between(1, most) }, () => random.oneOf(characters)).join("");
    const held = (): string[] =>
      this.valuesNow().flatMap((each) => (typeof each === "string" && TYPEABLE.test(each) ? each.trim() : []));
    return random.choose(
      [this.vocabulary.compared.texts.length > 0 ? 12 : 0, () => random.oneOf(this.vocabulary.compared.texts)],
      [3, () => random.oneOf(this.vocabulary.texts) ?? ""],
      [2, () => random.oneOf(held()) ?? ""],
      [2, () => this.number()],
      [2, () => run(LETTERS, 1)],
      [1, () => run(LETTERS, random.oneOf([6, 6, 40]))],
      [1, () => run(DIGITS, 5)],
      [2, () => random.oneOf(LETTERS.slice(0, SQUARES_IN_A_ROW)) + random.between(1, SQUARES_IN_A_ROW)],
      [1, () => ""],
    );
  }
}
