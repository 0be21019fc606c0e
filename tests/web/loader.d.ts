// The globals of miniquad's loader that page.js uses.
declare const canvas: HTMLCanvasElement;
declare const importObject: WebAssembly.Imports;
declare let wasm_memory: WebAssembly.Memory;
declare let wasm_exports: Record<string, (...numbers: number[]) => unknown>;

interface Navigator {
  // Only Safari has it.
  audioSession?: { type: string };
  // Only Chromium has it.
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}
