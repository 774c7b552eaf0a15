// node tint.mjs PACKAGE MODULES: makes each pipeline in Dawn, with no GPU and with WebGPU's default limits.
import { readFileSync } from "node:fs";

const [dawn, file] = process.argv.slice(2);
const { create } = await import(`${dawn}/index.js`);
globalThis.gpu = create(["backend=null"]);
const device = await (await gpu.requestAdapter()).requestDevice();

// wgpu's keys are WebGPU's in snake case.
function inCamelCase(value) {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (typeof value !== "object") return value;
  const given = Object.entries(value).filter(([, part]) => part !== null);
  return Object.fromEntries(given.map(([key, part]) => [key.replace(/_(.)/g, (_, c) => c.toUpperCase()), inCamelCase(part)]));
}

const report = { compiled: 0, faults: [] };
for (const { name, code, pipelines } of JSON.parse(readFileSync(file, "utf8"))) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  for (const pipeline of pipelines.map(inCamelCase)) {
    const stages = [pipeline.compute, pipeline.vertex, pipeline.fragment].filter(Boolean);
    for (const stage of stages) stage.module = module;
    device[pipeline.compute ? "createComputePipeline" : "createRenderPipeline"]({ ...pipeline, layout: "auto" });
    report.compiled += stages.length;
  }
  const error = await device.popErrorScope();
  if (error) report.faults.push(`${name}: Tint: ${error.message}`);
}
device.destroy();
// Dawn lasts only as long as `gpu` is held, and while it lasts node does not end.
process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit());
