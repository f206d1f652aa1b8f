/** Waits for the guest to complete its observer, and says why it has not. */

import { type Block, cleared, isIntact, isSet } from "./block.ts";
import type { BlockRequest, Contents, Driver, Observation } from "./driver.ts";
import { addressText } from "./events.ts";
import { placeText } from "./location.ts";
import type { Locator } from "./locator.ts";

interface BlockHost extends Pick<Driver, "model" | "look" | "write"> {
  readMemory(address: number, length: number): Uint8Array;
  poll<Answer>(limit: number, ask: () => Answer | undefined): Answer | undefined;
}

const contents = (driver: BlockHost, { size }: Block, at: number | undefined): Contents | undefined =>
  at === undefined ? undefined : { at, bytes: driver.readMemory(at, size) };

export function awaitBlock(
  driver: BlockHost,
  locator: Locator,
  { observer, fresh, input }: BlockRequest,
  limit: number,
): Observation | undefined {
  let clearedAt: number | undefined;
  return driver.poll(limit, () => {
    const at = locator.observer(observer);
    // A block that has only now appeared, or has moved, may stand on memory in which an old marker is set.
    if (fresh && at !== undefined && at !== clearedAt)
      for (const { offset, bytes } of observer.marker.map(cleared)) driver.write(at + offset, bytes);
    clearedAt = at;
    const block = contents(driver, observer, at);
    if (!block || !isSet(observer, block.bytes)) return undefined;
    if (!input) return { ...driver.look(), block };
    const given = contents(driver, input, locator.input(input, block.at));
    return given && !(fresh && isSet(input, given.bytes)) ? { ...driver.look(), block, input: given } : undefined;
  });
}

export function whyIncomplete(
  driver: BlockHost,
  locator: Locator,
  { observer, fresh, input }: BlockRequest,
): string | undefined {
  const absence = ({ at }: Block, sought: string): string =>
    typeof at === "object" ? `${placeText(at)} does not exist` : `scan found no place in RAM with ${sought}`;
  const block = contents(driver, observer, locator.observer(observer));
  if (!block) return absence(observer, "both the guards and the marker");
  if (input && (fresh || isSet(observer, block.bytes))) {
    const given = contents(driver, input, locator.input(input, block.at));
    if (!given) return absence(input, "the input's guards and with `ready` clear");
    if (isSet(input, given.bytes)) return "the guest never cleared `ready`";
  }
  const { offset, bytes } = observer.marker.find((mark) => !isIntact(mark, block.bytes)) ?? observer.marker[0]!;
  const held = block.bytes.subarray(offset, offset + bytes.length).join(", ");
  return `address ${addressText(driver.model, block.at + offset)} holds ${held}, where ${bytes.join(", ")} marks completion`;
}
