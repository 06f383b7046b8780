import assert from "node:assert/strict";
import { Router } from "gridturn";
import { DESKTOP, PHONE, visit } from "./browser.js";

export const SCENES = ["Racetrack", "Pipe", "Pedestrian zone", "Game level", "Forklift", "Mountain road", "Two floors", "Board of wires"];
export const QUESTIONS = ["Route", "Field", "Flow", "Corridor", "Count", "Alternatives", "Layout"];

const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE, small: SMALL_PHONE })) {
  visit(`every scene has an answer and fits the screen: ${name}`, "", async (user) => {
    for (const scene of SCENES) {
      await user.press(scene);
      assert((await user.cost()) > 0, scene);
      assert.equal(await user.page.locator("#notes.trouble").count(), 0, scene);
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width, scene);
      await user.screenshot(`${name}-${scene}`);
    }
  }, device);
}

visit("the questions agree with each other, and each draws its own picture", "racetrack", async (user) => {
  const pictures = new Set();
  for (const question of QUESTIONS) {
    await user.choose(question);
    const cost = await user.cost();
    if (["Route", "Corridor", "Alternatives", "Layout"].includes(question)) assert.equal(cost, 8000, question);
    else assert(cost > 0, question);
    pictures.add((await user.page.locator("#map").screenshot()).toString("base64"));
    await user.screenshot(`question-${question}`);
  }
  assert.equal(pictures.size, QUESTIONS.length);
});

visit("Play moves the units", "game", async (user) => {
  await user.page.evaluate(() => new Promise(requestAnimationFrame));
  const still = await user.page.locator("#map").evaluate((canvas) => canvas.toDataURL());
  const looks = ([picture, isSame]) => (document.querySelector("#map").toDataURL() === picture) === isSame;
  await user.press("Play");
  await user.page.waitForFunction(looks, [still, false]);
  await user.page.waitForFunction(looks, [still, true]);
});

visit("every rule has a control with the library's help, and every control has a name", "", async (user) => {
  await user.page.getByRole("button", { name: "Show all" }).click();
  for (const { name, help } of Router.ruleInfo().filter((rule) => !rule.forQueries)) {
    const id = await user.page.locator(`#rules [name="${name}"]`).filter({ visible: true }).getAttribute("aria-describedby");
    assert.equal(await user.page.locator(`#${id}`).textContent(), help);
  }
  const tree = await user.page.locator("body").ariaSnapshot();
  assert.doesNotMatch(tree, /- (button|textbox|slider|radio|checkbox|combobox|spinbutton|application)\b(?! ")/);
});

visit("a refused mix of rules and a bad value say why, and the drawing stays", "", async (user) => {
  await user.blank(5, 9);
  await user.draw("Wall", [0, 2], [3, 2]);
  await user.draw("Wall", [4, 5], [1, 5]);
  for (const [rule, value, why] of [["max-grade", "10", /elevation/], ["turn-cost", "<b>dear</b>", /<b>dear<\/b>/]]) {
    await user.set(rule, value);
    assert.equal((await user.figures()).answer, "Refused");
    assert.match(await user.notes(), why);
    await user.screenshot(`refused-${rule}`);
    await user.set(rule, "");
    assert.equal(await user.cost(), 20);
  }
  await user.set("clearance", "2");
  assert.match(await user.notes(), /start.*clearance/);
});
