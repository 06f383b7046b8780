import assert from "node:assert/strict";
import { PHONE, visit } from "./browser.js";

visit("walls, weights and special cells change the answer, and undo takes back one stroke", "", async (user) => {
  await user.blank(5, 9);
  await user.drag([[4, 8], [0, 8]]);
  assert.equal(await user.cost(), 8);
  await user.draw("Wall", [0, 4], [3, 4]);
  assert.equal(await user.cost(), 16);
  await user.draw("Weight", [4, 4]);
  assert.equal(await user.cost(), 20);
  await user.draw("One way", [4, 5], [4, 3]);
  assert.equal((await user.figures()).cost, "No route");
  assert.match(await user.notes(), /keep the ends apart/);
  await user.press("Undo");
  assert.equal(await user.cost(), 20);
  await user.draw("Erase", [1, 4]);
  assert.equal(await user.cost(), 10);
  await user.keys("Control+z", "Control+z");
  assert.equal(await user.cost(), 16);
  await user.press("Redo");
  assert.equal(await user.cost(), 20);

  await user.blank(3, 3);
  await user.choose("Count");
  assert.equal(await user.cost(), 6);
  await user.draw("No turn", [1, 1]);
  assert.equal(await user.cost(), 4);
});

visit("the answer follows ends, waypoints, links and headings while they are dragged", "", async (user) => {
  await user.blank(7, 9);
  await user.drag([[6, 8], [3, 6]], async () => assert.equal(await user.cost(), 9));
  await user.drag([[0, 0], [3, 2]]);
  await user.set("turn-cost", "10");
  await user.page.getByLabel("Faces").selectOption("N");
  assert.equal(await user.cost(), 14);
  await user.drag([[2.4, 2], [3, 0]], async () => assert.equal(await user.cost(), 24));
  await user.set("turn-cost", "0");
  await user.draw("Waypoint", [0, 4], [1, 4]);
  assert.equal(await user.cost(), 8);
  await user.press("Remove");
  await user.draw("Link", [3, 3], [3, 5]);
  assert.equal(await user.cost(), 3);
  await user.page.getByLabel("Price").fill("0.25");
  await user.keys("Enter");
  assert.equal(await user.cost(), 2.25);
});

visit("a slider, a preset and a reset set the rules", "racetrack", async (user) => {
  await user.page.getByLabel("Turn cost slider").fill("0");
  const { cost, steps } = await user.figures();
  assert.equal(Number(cost), 100 * steps);
  await user.press("Reset turn cost");
  assert.equal(await user.cost(), 8000);
  await user.page.getByLabel("Preset").selectOption("robot");
  const robot = await user.figures();
  assert.equal(Number(robot.cost), Number(robot.steps) + Number(robot.turns));
});

visit("the keyboard alone draws, moves an end and turns it", "", async (user) => {
  await user.blank(4, 6);
  await user.set("turn-cost", "10");
  await user.page.getByRole("button", { name: "Redo" }).focus();
  await user.keys("Tab");
  assert.equal(await user.page.locator("#readout").textContent(), "0,0 · open · start");
  await user.keys("n", "ArrowUp", "ArrowUp", "ArrowUp");
  assert.equal(await user.cost(), 5);
  await user.keys("r", "r");
  assert.equal(await user.cost(), 15);
  await user.keys("Space", "ArrowLeft", "ArrowLeft", "Shift+ArrowDown");
  assert.equal(await user.page.locator("#readout").textContent(), "1,3 · wall");
  assert.equal(await user.cost(), 9 + 40);
  await user.keys("3", "ArrowUp", "Space");
  assert.equal(await user.cost(), 15);
  await user.keys("9", "ArrowLeft", "ArrowLeft", "ArrowDown", "Space");
  assert((await user.cost()) > 15);
  await user.keys("Delete");
  assert.equal(await user.cost(), 15);
});

visit("fingers draw and drag, and a pinch zooms without drawing", "", async (user) => {
  await user.blank(5, 9);
  await user.touch([[4, 8]], [[2, 8]], [[0, 8]]);
  assert.equal(await user.cost(), 8);
  await user.touch([[0, 4]], [[2, 4]], [[3, 4]]);
  assert.equal(await user.cost(), 16);
  await user.touch([[4, 4]], [[4, 4], [2, 4]], [[5, 4], [1, 4]]);
  assert.equal(await user.cost(), 16);
  // The map is now twice as large about cell 3,4, so the only gap has moved.
  await user.choose("Erase");
  await user.touch([[3, 4.8]]);
  assert.equal(await user.cost(), 14);
}, PHONE);

visit("a second finger leaves Redo and a long stroke alone", "", async (user) => {
  await user.blank(5, 9);
  await user.touch([[4, 8]], [[2, 8]], [[0, 8]]);
  await user.touch([[0, 4]], [[3, 4]], [[3, 4], [3, 7]]);
  assert.equal(await user.cost(), 16);
  await user.press("Undo");
  await user.touch([[2, 4]], [[2, 4], [3, 7]]);
  assert.equal(await user.cost(), 8);
  await user.press("Redo");
  assert.equal(await user.cost(), 16);
}, PHONE);

visit("a press on the map takes what was being typed", "", async (user) => {
  await user.blank(1, 9);
  await user.choose("Weight");
  await user.page.getByRole("spinbutton", { name: "Weight" }).fill("9");
  await user.drag([[0, 4]]);
  assert.equal(await user.cost(), 16);

  await user.blank(5, 9);
  await user.choose("Wall");
  await user.page.locator('[name="turn-cost"]').fill("10");
  await user.drag([[2, 4]]);
  assert.equal(await user.cost(), 22);
});

visit("a number may be written in any usual way", "", async (user) => {
  await user.blank(5, 9);
  for (const [text, cost] of [[".5", "No route"], ["12.", "12"], ["11,5", "No route"], ["1e3", "12"]]) {
    await user.set("max-cost", text);
    assert.equal((await user.figures()).cost, cost, text);
  }
  for (const [text, why] of [["-1", /0 or more/], ["1,000", /must be a number/]]) {
    await user.set("max-cost", text);
    assert.match(await user.notes(), why);
  }
  await user.set("max-cost", "");
  await user.set("turn-cost", "0,25");
  assert.equal(await user.cost(), 12.25);
});

visit("all of a large map is drawn, and a search too large for the page says so", "", async (user) => {
  await user.blank(2048, 2048);
  await user.choose("Wall");
  await user.page.getByLabel("Brush").selectOption("31");
  for (const row of [2000, 50]) {
    await user.drag([[row, 1000]]);
    await user.page.mouse.move(0, 0);
    await user.page.waitForFunction(({ x, y }) => {
      const canvas = document.querySelector("#map");
      const { left, top } = canvas.getBoundingClientRect();
      return canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data.join() === "58,63,74,255";
    }, await user.spot([row, 1000]));
  }
  await user.set("headings", "16");
  await user.set("min-run", "40");
  await user.choose("Field");
  assert.match(await user.notes(), /^Not enough memory.* GB; the command/);
});

visit("a large map pans and zooms, and its long search can be stopped", "", async (user) => {
  const { page } = user;
  await user.blank(1500, 1500);
  assert.equal(await user.cost(), 2998);
  const { x, y } = await user.spot([750, 750]);
  const colAt = async (right) => {
    await page.mouse.move(x + right, y);
    return Number.parseInt((await page.locator("#readout").textContent()).split(",")[1]);
  };
  const whole = (await colAt(100)) - (await colAt(0));
  for (let notch = 0; notch < 4; notch++) await page.mouse.wheel(0, -200);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert((await colAt(100)) - (await colAt(0)) < whole / 4);
  const middle = await colAt(0);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(x + 100, y);
  await page.mouse.up({ button: "right" });
  assert(Math.abs((await colAt(100)) - middle) <= 1);
  await user.press("Show the whole map");

  await user.draw("Wall", [700, 700]);
  await user.set("headings", "16");
  await user.set("turn-cost", "1");
  await user.choose("Field");
  await user.set("min-run", "6");
  await user.press("Stop");
  assert.equal((await user.figures()).answer, "Stopped");
  await user.screenshot("stopped");
  for (let step = 0; step < 4; step++) await user.press("Undo");
  assert.equal(await user.cost(), 2998);
  await user.choose("Flow");
  assert.equal(await user.cost(), 1500 * 1500 - 1);
});
