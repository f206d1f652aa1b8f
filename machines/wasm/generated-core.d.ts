/** Each `#cores/NAME` is written by the build. It compiles its module on first use. */
export default function core(): WebAssembly.Module;
