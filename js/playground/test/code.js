// The copied code runs for real. `gridturn`, and a `python3` that has the package, must be on the PATH.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { repository, scratch, visit } from "./browser.js";
import { QUESTIONS, SCENES } from "./scenes.js";

mkdirSync(join(scratch, "node_modules"));
symlinkSync(repository, join(scratch, "node_modules", "gridturn"));

async function run(program, name, code) {
  writeFileSync(join(scratch, name), code);
  const { stdout } = await promisify(execFile)(program, [name], { cwd: scratch, env: { ...process.env, TMPDIR: scratch }, maxBuffer: 1e8 });
  return stdout;
}

/** The page's first figure, from what `--json` prints. */
function figureOf({ cost, count, costs, next }) {
  if (next) return JSON.stringify(next).match(/\d\]/g).length;
  return cost ?? Number(count ?? Math.max(...costs.flat(2)));
}

async function assertSameEverywhere(user, what) {
  const page = await user.cost();
  assert(page > 0, `${what}: ${await user.notes()}`);
  const command = `${(await user.copied("Code", "Command")).trimEnd()} --json`;
  const answers = {
    command: figureOf(JSON.parse(await run("sh", "question.sh", command))),
    python: Number.parseFloat(await run("python3", "question.py", await user.copied("Code", "Python"))),
    javascript: Number.parseFloat(await run(process.execPath, "question.mjs", await user.copied("Code", "JavaScript"))),
  };
  assert.deepEqual(answers, { command: page, python: page, javascript: page }, what);
}

visit("copied code gives the page's answer in every scene", "", async (user) => {
  for (const scene of SCENES) {
    await user.press(scene);
    await assertSameEverywhere(user, scene);
  }
});

visit("copied code gives the page's answer to every question, on a map with every kind of cell", "", async (user) => {
  await user.blank(7, 11);
  await user.draw("One way", [0, 1], [0, 4]);
  await user.draw("Wall", [1, 3], [4, 3]);
  await user.draw("Weight", [0, 6], [6, 6]);
  await user.draw("No turn", [5, 2], [5, 5]);
  await user.draw("Link", [2, 5], [3, 7]);
  await user.draw("Waypoint", [6, 1]);
  await user.draw("Goal", [1, 10]);
  await user.page.getByLabel("Faces").selectOption("N");
  await user.choose("8");
  await user.set("turn-cost", "45=0.5,90=2,180=7");
  for (const question of QUESTIONS) {
    await user.choose(question);
    await assertSameEverywhere(user, question);
  }
  await user.choose("Field");
  await user.set("outward", true);
  await assertSameEverywhere(user, "outward");
});

visit("saved JSON is the command's", "", async (user) => {
  async function assertSame(what) {
    const command = `${(await user.copied("Code", "Command")).trimEnd()} --json || true`;
    assert.deepEqual(JSON.parse(await user.saved("JSON")), JSON.parse(await run("sh", "question.sh", command)), what);
  }
  await user.blank(5, 9);
  await user.draw("Wall", [0, 4], [2, 4]);
  for (const question of QUESTIONS) {
    await user.choose(question);
    await assertSame(question);
  }
  await user.choose("Count");
  await user.draw("Wall", [2, 4], [4, 4]);
  await assertSame("no route");
  await user.page.getByLabel("Preset").selectOption("pedestrian");
  await assertSame("no route, by a modulus");
});

visit("copied code gives the page's answer on a user's file, before and after it is drawn on", "", async (user) => {
  const files = {
    "arrows.txt": "Sv.\nvvv\n.>G\n",
    "Jo's maze.txt": "+--+--+--+\n|S |G    |\n+  +--+  +\n|        |\n+  +  +  +\n|        |\n+--+--+--+\n",
    "costs.asc": "ncols 3\nnrows 3\nxllcorner 10\nyllcorner 10\ncellsize 2.5\nNODATA_value -1\n0 1 2\n1.5 9 -1\n3 0.25 4\n",
  };
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(scratch, name), content);
    await user.open(join(scratch, name));
    await user.set("measure", "ground");
    await assertSameEverywhere(user, name);
    user.size = { rows: 3, cols: 3 };
    await user.draw("Weight", [1, 1]);
    await assertSameEverywhere(user, `${name}, drawn on`);
  }
});
