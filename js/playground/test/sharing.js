import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { repository, User, visit } from "./browser.js";

const example = (name) => join(repository, "examples", "maps", name);

visit("maps open in each format", "", async (user) => {
  const tiles = { type: "tilelayer", name: "walls", width: 3, height: 2, data: [0, 0, 0, 1, 1, 0] };
  const files = [
    ["a.txt", "\uFEFFS#G\r\n...\r\n", 4],
    ["a.map", "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n", 4],
    ["a.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1 2 7\n", 9],
    ["a.json", JSON.stringify({ orientation: "orthogonal", width: 3, height: 2, tilewidth: 8, tileheight: 8, tilesets: [], layers: [tiles] }), 3],
    ["<i>maze.txt", "+--+--+\n|S |G |\n+  +  +\n|     |\n+--+--+\n", 3],
  ];
  for (const [name, content, cost] of files) {
    await user.open(name, content);
    assert.equal(await user.page.locator("#story h2").textContent(), name);
    assert.equal(await user.cost(), cost, name);
  }
  await user.open(example("store.png"));
  assert((await user.cost()) > 100);

  await user.press("Open");
  await user.page.getByLabel("Or paste one").fill("[[0, 1, 0],\n [0, 1, 0],\n [0, 0, 0]]");
  await user.press("Open map");
  await user.page.getByText("3 rows by 3 columns").waitFor();
  assert.equal(await user.cost(), 4);

  await user.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["S.....G"], "dropped.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await user.page.getByRole("heading", { name: "dropped.txt" }).waitFor();
  assert.equal(await user.cost(), 6);
});

visit("a map whose cells are not square keeps the reader's other notes", "", async (user) => {
  await user.open("a.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ndx 2\ndy 3\n1 5 -9999\n");
  const message = await user.page.locator("#message").textContent();
  assert.match(message, /-9999 is a wall.*taken as squares of 2/);
  assert.doesNotMatch(message, /measure/);
});

visit("a bad file says why and loses nothing, and a legend then reads it", "racetrack", async (user) => {
  const why = () => user.page.locator("dialog[open] .trouble").textContent();
  const files = [
    ["hills.tif", readFileSync(example("hills.tif")), /GeoTIFF/i],
    ["cut.png", readFileSync(example("store.png")).subarray(0, 100), /cut\.png/],
    ["ragged.txt", "....\n....\n..\n....\n", /line 3/],
    ["wide.txt", `${".".repeat(9000)}\n`, /9000/],
    ["lake.txt", "S~G\n", /~/],
  ];
  for (const [name, content, cause] of files) {
    await user.open(name, content);
    assert.match(await why(), cause);
    await user.screenshot("bad-file");
    await user.press("Close");
    assert.equal(await user.cost(), 8000);
  }
  await user.press("Open");
  await user.page.getByText("How to read it").click();
  await user.set("legend", "~=5");
  await user.press("Open map");
  await user.page.getByRole("heading", { name: "lake.txt" }).waitFor();
  assert.equal(await user.cost(), 6);
  await user.press("Undo");
  assert.equal(await user.cost(), 8000);
});

visit("a link and a reload bring back the whole state", "", async (user) => {
  for (const scene of ["Mountain road", "Two floors"]) {
    await user.press(scene);
    await user.set("turn-cost", "30");
    await user.choose("Corridor");
    await user.set("within", "3%");
    const link = await user.copied("Share");
    const friend = await User.at(user.page.context(), link);
    assert.equal(await friend.copied("Code", "Python"), await user.copied("Code", "Python"));
    await user.page.waitForURL(link);
    await user.page.reload();
    assert.equal(await user.cost(), await friend.cost());
    await friend.page.close();
  }
});

visit("a reload asks first where the address cannot hold the work", "", async (user) => {
  await user.open("large.txt", `${".".repeat(600)}\n`.repeat(600));
  await user.set("turn-cost", "3");
  const asked = user.page.waitForEvent("dialog");
  await user.page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  assert.equal(await user.cost(), 1201);
});

visit("a broken link says why and loses nothing", "", async (user) => {
  await user.blank(5, 9);
  await user.draw("Weight", [0, 4], [4, 4]);
  const [address, fragment] = (await user.copied("Share")).split("#");
  const doc = JSON.parse(inflateSync(Buffer.from(fragment.slice(3), "base64url")));
  const changed = (change) => `v1=${deflateSync(JSON.stringify({ ...doc, ...change })).toString("base64url")}`;
  const links = [
    [fragment.slice(0, -20), "cut short"],
    ["racetrak", "names no scene"],
    ["v9=abc", "later version"],
    [changed({ board: { ...doc.board, rows: 6 } }), "no valid cells"],
    [changed({ board: { ...doc.board, rows: 1e9 } }), "1000000000"],
    [changed({ markers: [] }), "list of ends"],
    [changed({ rules: { "<b>speed": "1" } }), "unknown rule “<b>speed”"],
  ];
  for (const [broken, cause] of links) {
    await user.page.goto(`${address}#${broken}`);
    await user.page.locator("#message").getByText(cause).waitFor();
    await user.page.waitForURL(`${address}#${fragment}`);
    assert.equal(await user.cost(), 16);
  }
  const friend = await User.at(user.page.context(), `${address}#${links[0][0]}`);
  assert.match(await friend.page.locator("#message").textContent(), /cut short/);
  assert.equal(await friend.cost(), 8000);
  await friend.screenshot("broken-link");
});

visit("the answer is saved as JSON and as a picture", "racetrack", async (user) => {
  const route = JSON.parse(await user.saved("JSON"));
  assert.deepEqual([route.format, route.cost, route.cells.at(-1)], [1, 8000, [14, 24]]);
  assert.equal((await user.saved("Picture")).toString("latin1", 1, 4), "PNG");
  await user.choose("Field");
  assert.equal(JSON.parse(await user.saved("JSON")).costs[0][0], 8000);
});
