/** Slower cores that tell the host what the program reads and writes. A machine runs in one only while it is watched. */

import type { ModuleBuilder } from "../wasm/module.ts";
import type { BusFactory } from "./bus.ts";

/** What a watching core tells of. Every kind tells of each input, and of reads of the machine's chosen addresses. */
export type Watching = "reads" | "reads and writes";

/** `pc` has moved past the bytes of the instruction. Both are called before the CPU takes its value. */
export interface ReadListener {
  read(address: number, pc: number): void;
  input(port: number, pc: number): void;
}

/** `addresses` are ranges, each as its first address and its length. */
export function watchingBus(
  module: ModuleBuilder,
  createBus: BusFactory,
  watching: Watching,
  addresses: readonly (readonly [first: number, length: number])[],
): BusFactory {
  const [noteRead, noteInput] = [module.import("noteRead", 2, 0), module.import("noteInput", 2, 0)];
  const noteWrite = watching === "reads" ? undefined : module.import("noteWrite", 1, 0);
  return (context) => {
    const { code } = context;
    const bus = createBus(context);
    return {
      ...bus,
      read(address) {
        const within = addresses.map(([first, length]) => address.sub(first).and(0xffff).lt(length));
        code.if(
          within.reduce((any, each) => any.or(each)),
          () => code.call(noteRead, [address, context.pc!]),
        );
        return bus.read(address);
      },
      input(port) {
        code.call(noteInput, [port, context.pc!]);
        return bus.input(port);
      },
      write(address, data) {
        if (noteWrite) code.call(noteWrite, [address]);
        bus.write(address, data);
      },
    };
  };
}

/** Generates and compiles a core when it is first wanted. */
export function onDemand(generate: () => Uint8Array<ArrayBuffer>): () => WebAssembly.Module {
  let core: WebAssembly.Module | undefined;
  return () => {
    core ??= new WebAssembly.Module(generate());
    return core;
  };
}
