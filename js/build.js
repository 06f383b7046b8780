// Builds the package into js/dist. It needs Rust with the wasm32 target, and gets every other tool itself.
// `--debug` compiles much sooner, into a larger and slower package.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const isDebug = process.argv.includes("--debug");
const root = dirname(dirname(fileURLToPath(import.meta.url)));
const crate = join(root, "crates", "gridturn-wasm");
const generated = join(root, "js", "src", "generated");
const dist = join(root, "js", "dist");
// `npm pack` prints its result on standard output, so the tools must not.
const stdio = ["ignore", 2, 2];

// LLVM's own limits make the module a fifth larger and no faster, and `opt-level = "s"` makes it half as fast. The
// searches say for themselves what must be inlined, and need only their loops over eight rows unrolled.
const LIMITS = [
  "inline-threshold=15",
  "inlinehint-threshold=45",
  "unroll-threshold=300",
  "unroll-runtime=false",
  "unroll-allow-partial=false",
  "unroll-allow-peeling=false",
  "force-vector-interleave=1",
];

function requireTarget() {
  let folder;
  try {
    folder = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  } catch {
    throw new Error("building gridturn needs Rust, and rustc did not run: see https://rustup.rs");
  }
  if (!existsSync(folder.trim())) {
    throw new Error(`building gridturn needs Rust's WebAssembly target: rustup target add ${TARGET}`);
  }
}

function fetchTools() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, "node_modules", name)))) return;
  // The flags of the npm that runs this script reach this one too, and must not stop it installing.
  execSync("npm ci --ignore-scripts --include=dev --no-dry-run --no-global", { cwd: root, stdio });
}

function compile() {
  const target = resolve(process.env.CARGO_TARGET_DIR ?? join(crate, "target"));
  const cargo = (args, more) =>
    execFileSync("cargo", args, { cwd: crate, stdio, env: { ...process.env, CARGO_TARGET_DIR: target, ...more } });
  // The builder's home would otherwise show in the places that a panic names.
  const forRelease = [`--remap-path-prefix=${homedir()}=~`, ...LIMITS.map((limit) => `-Cllvm-args=-${limit}`)];
  const flags = ["-Ctarget-feature=+simd128", ...(isDebug ? [] : forRelease)];
  cargo(["build", "--target", TARGET, ...(isDebug ? [] : ["--release"])], { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") });
  rmSync(generated, { recursive: true, force: true });
  cargo(["run", "--package", "bindgen", "--", join(target, TARGET, isDebug ? "debug" : "release", "gridturn_wasm.wasm"), generated]);
  return readFileSync(join(generated, "native_bg.wasm"));
}

/** Zstandard sees that each search is there for three widths of cost, and so takes a quarter less than gzip. */
async function writeModule(module) {
  const { compress, init } = await import("@bokuweb/zstd-wasm");
  await init();
  const packed = Buffer.from(compress(module, isDebug ? 3 : 19)).toString("base64");
  const source = `export const packed: string = "${packed}";\n`;
  writeFileSync(join(generated, "module.ts"), source);
}

/** The type of the rules comes from their one declaration, in the library. */
async function writeRules(module) {
  const native = await import(pathToFileURL(join(generated, "native.js")));
  native.initSync({ module });
  const member = ({ key, help, choices }) =>
    `  /** ${help}. */\n  ${key}?: ${choices.map((choice) => `"${choice}"`).join(" | ") || "RuleValue"};\n`;
  const members = native.ruleInfo().map(member).join("");
  const source = `import type { RuleValue } from "../options.js";\n\nexport interface Rules {\n${members}}\n`;
  writeFileSync(join(generated, "rules.ts"), source);
}

async function bundle() {
  const { build } = await import("vite");
  const lib = { entry: join(root, "js", "src", "index.ts"), formats: ["es"], fileName: "index" };
  const options = { lib, outDir: dist, emptyOutDir: true, target: "es2022", minify: false };
  await build({ root, configFile: false, publicDir: false, logLevel: "error", build: options });
  execFileSync(process.execPath, [join(root, "node_modules", "typescript", "bin", "tsc"), "-p", "js"], { cwd: root, stdio });
  mkdirSync(join(dist, "licenses"));
  copyFileSync(join(root, "node_modules", "fzstd", "LICENSE"), join(dist, "licenses", "fzstd"));
}

try {
  requireTarget();
  fetchTools();
  const module = compile();
  await writeModule(module);
  await writeRules(module);
  await bundle();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
