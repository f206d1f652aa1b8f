/** The words of bitplane DMA, from chip RAM to Denise's trace. It is generated, since it runs for each plane of each line. */

import type { ModuleBuilder } from "../../wasm/module.ts";
import { load, type Variable } from "../../wasm/value.ts";
import { BUS_CELLS, RAM } from "../layout.ts";

export interface PlaneCopy {
  /** `to` is in linear memory, with room for up to six bytes too many. */
  copyPlane(address: number, to: number, bytes: number): void;
}

export function definePlaneCopy(module: ModuleBuilder): void {
  module.define("copyPlane" satisfies keyof PlaneCopy, 3, (code) => {
    const [address, to, bytes] = code.parameters as [Variable, Variable, Variable];
    const mask = code.keep(load(32, BUS_CELLS.chipMask));
    const end = code.keep(to.add(bytes));
    const inSteps = (step: number, copy: () => void): void =>
      code.while(to.lt(end), () => {
        copy();
        address.set(address.add(step));
        to.set(to.add(step));
      });
    address.set(address.and(mask));
    code.if(
      address.add(bytes).add(8).lt(mask),
      () => inSteps(8, () => code.copyEightBytes(to, address.add(RAM))),
      // The address wraps round the end of RAM.
      () => inSteps(2, () => code.memory(16, 0, to).set(load(16, RAM, address.and(mask)))),
    );
    return [];
  });
}
