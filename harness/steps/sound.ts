import { InputError, type Model } from "../../machines/machine.ts";
import { duration, flag, integer, keys, shorthand, text } from "../base/schema.ts";
import { counted } from "../base/text.ts";
import { abilityOf } from "../driver/abilities.ts";
import { Failure } from "../driver/failure.ts";
import { LEAST_WAVES, type Tone } from "../driver/tone.ts";
import { defineStep } from "../judge/define-step.ts";
import { hertzOf, pitchText } from "./sound/notes.ts";

export interface SoundCheck {
  readonly channel?: string;
  readonly hertz?: number;
  /** In percent of the pitch. */
  readonly tolerance?: number;
  /** From 0 to 0 is silence. */
  readonly volume: readonly [least: number, most: number];
  readonly within: number;
  readonly for?: number;
}

const DEFAULT_TOLERANCE = 1;
/** In percent. */
const HALF_A_SEMITONE = 3;
const PITCHES_SHOWN = 12;
/** A tenth of a second, in which any wave that can be heard would move. */
const DEFAULT_SILENT_FOR = 5;
const percent = integer(1, 100);

function channelNamed(model: Model, name: string): string {
  const names = abilityOf(model, "sound").channels.map((each) => each.name);
  const found = names.find((each) => each.toLowerCase() === name.toLowerCase());
  if (!found) throw new InputError(`the ${model.name} has no channel "${name}". It has: ${names.join(", ")}`);
  return found;
}

function toleranceOf(written: string | undefined): number {
  const tolerance = written === undefined ? DEFAULT_TOLERANCE : Number(/^(\d*\.?\d+) *%$/.exec(written)?.[1]);
  if (tolerance > 0 && tolerance <= 50) return tolerance;
  throw new InputError(`"${written}" is not a tolerance: write a percentage of up to 50, such as 0.5%`);
}

const isSilence = ({ volume }: SoundCheck): boolean => volume[1] === 0;
const framesOf = (check: SoundCheck): number => check.for ?? (isSilence(check) ? DEFAULT_SILENT_FOR : 1);
const claimsOverTime = (check: SoundCheck): boolean => isSilence(check) || check.for !== undefined;

function wantedText(check: SoundCheck): string {
  const { hertz, tolerance, volume } = check;
  if (isSilence(check)) return "silence";
  const loudness = volume.join() === "1,100" ? "" : ` at volume ${[...new Set(volume)].join(" to ")}`;
  return `${hertz === undefined ? "a sound" : `${pitchText(hertz)} ± ${tolerance}%`}${loudness}`;
}

const toneText = ({ hertz, volume }: Tone): string =>
  volume === 0 ? "silence" : `${hertz > 0 ? pitchText(hertz) : "a sound of no steady pitch"} at volume ${volume}`;

export const sound = defineStep({
  description:
    "Waits for a [pitch, a volume or silence](capture.md#checking-sound) on a channel. With `for`, it must last that long, from now or from a time `within`",
  forms: ["A4", "{ channel, pitch, tolerance, volume, silent, for, within }"],
  needs: ["sound"],
  schema: shorthand(
    "pitch",
    keys({
      channel: text.optional(),
      pitch: text.optional(),
      tolerance: text.optional(),
      volume: shorthand(
        "is",
        keys({ is: integer().optional(), min: percent.optional(), max: percent.optional() }),
      ).optional(),
      silent: flag.optional(),
      for: duration.optional(),
      within: duration.optional(),
    }),
  ),
  plan({ channel, pitch, tolerance, volume, silent, for: lasting, within }, planner): SoundCheck {
    if (!pitch && !volume && silent === undefined)
      throw new InputError("say what is to be heard, with `pitch`, `volume` or `silent`");
    if (silent && (pitch || volume)) throw new InputError("silence has no pitch or volume");
    if (tolerance && !pitch) throw new InputError("a `tolerance` is that of a `pitch`");
    const { is, min = is ?? 1, max = is ?? 100 } = volume ?? {};
    if (is === 0 || (is ?? 0) > 100)
      throw new InputError(
        `a volume is from 1 to 100, not ${is}${is === 0 ? ". For silence, write `silent: true`" : ""}`,
      );
    if (min > max || (is && min + max !== 2 * is))
      throw new InputError("a volume is one number, or a `min` and a `max` that is no less");
    return {
      channel: channel && channelNamed(planner.model, channel),
      hertz: pitch === undefined ? undefined : hertzOf(pitch),
      tolerance: pitch === undefined ? undefined : toleranceOf(tolerance),
      volume: silent ? [0, 0] : [min, max],
      within: lasting && !within ? 0 : planner.withinFromZero(within),
      for: lasting ? planner.frames(lasting, 1) : undefined,
    };
  },
  traits: (check) => ({
    checks: true,
    awaitsProgram: true,
    needsLiveProgram: claimsOverTime(check),
    leastFrames: framesOf(check),
  }),
  run({ driver, model, entry }, check) {
    const { channel, hertz, tolerance = 0, volume, within } = check;
    const [frames, limit] = [framesOf(check), entry.from + within];
    const accepts = (tone: Tone): boolean =>
      tone.volume >= volume[0] &&
      tone.volume <= volume[1] &&
      (hertz === undefined || 100 * Math.abs(tone.hertz - hertz) <= tolerance * hertz);
    // A window that begins anywhere in a wave must still hold enough whole ones.
    const waves = (LEAST_WAVES + 1) / (1 - tolerance / 100);
    const window = hertz === undefined ? 1 : Math.ceil((waves * model.clock.framesPerSecond) / hertz);
    const channels = channel ? [channel] : model.sound!.channels.map(({ name }) => name);
    const wait = { channels, together: isSilence(check), window, frames, accepts };
    const { heard, pitches } = driver.awaitSound(wait, limit);
    entry.heard = heard;

    const [low, high] = [0, 1].map((end) => ({ hertz: heard.hertz[end]!, volume: heard.volume[end]! })) as [Tone, Tone];
    const elapsed = driver.frame - entry.from;
    if (accepts(low) && accepts(high) && heard.from <= limit && driver.frame - heard.from >= frames) {
      if (claimsOverTime(check)) driver.requireAlive(`within the ${counted(elapsed, "frame")} of this step`);
      return;
    }
    const wanted = wantedText(check);
    const where = channel ? ` on channel ${channel}` : "";
    const lasting = frames > 1 ? ` for ${frames} frames` : "";
    const named = (each: (typeof pitches)[number]): string =>
      `${pitchText(each.hertz)}${channel ? "" : ` on ${each.channel}`}`;
    const earlier = [
      ...pitches.slice(0, PITCHES_SHOWN).map(named),
      ...(pitches.length > PITCHES_SHOWN ? ["and more"] : []),
    ];
    const error = (each: Tone): number => (100 * Math.abs(each.hertz - hertz!)) / hertz!;
    const nearest = pitches.find((each) => error(each) > tolerance && error(each) < HALF_A_SEMITONE);
    const when = within === 0 ? `, but something else after ${counted(elapsed, "frame")}` : ` within ${within} frames`;
    throw new Failure(within === 0 ? "mismatch" : "unmet", `${wanted}${lasting} was not heard${where}${when}`, {
      expected: wanted,
      observed: `${toneText(high)}${channel || high.volume === 0 ? "" : ` on channel ${heard.channel}`}`,
      details: [
        ...(earlier.length > 0 ? [`pitches heard: ${earlier.join(", ")}`] : []),
        ...(nearest
          ? [`${named(nearest)} is ${error(nearest).toFixed(1)}% off. \`tolerance\` sets how near it must be`]
          : []),
      ],
    });
  },
});
