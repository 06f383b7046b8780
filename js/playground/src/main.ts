// Puts the page together.

import { App } from "./app.ts";
import { messageOf } from "./ask/protocol.ts";
import { Remote } from "./ask/remote.ts";
import { listenForUndo } from "./edit/keys.ts";
import { followAddress } from "./ui/address.ts";
import { answerBar } from "./ui/answer.ts";
import { commitBeforePresses } from "./ui/field.ts";
import { helpButton } from "./ui/help.ts";
import { mapCanvas } from "./ui/map.ts";
import { say } from "./ui/message.ts";
import { openButton } from "./ui/open.ts";
import { questionSection } from "./ui/question.ts";
import { rulesSection } from "./ui/rules.ts";
import { sceneButtons, story } from "./ui/scenes.ts";
import { codeButton, saveButton, shareButton } from "./ui/share.ts";
import { mapBar, toolbar } from "./ui/toolbar.ts";

const fill = (id: string, ...parts: Node[]): void => document.getElementById(id)?.append(...parts);

async function start(): Promise<void> {
  const clerk = new Remote();
  const app = new App(clerk, await clerk.call("catalogue"));
  await followAddress(app);
  const canvas = mapCanvas(app);
  fill("actions", openButton(app), saveButton(app, canvas), shareButton(app), codeButton(app), helpButton());
  fill("scenes", ...sceneButtons(app));
  fill("story", ...story(app));
  fill("stage", toolbar(app), canvas, mapBar(app), answerBar(app));
  fill("panel", questionSection(app), rulesSection(app));
  listenForUndo(app);
  commitBeforePresses();
}

start().catch((error: unknown) => say(`The playground could not start: ${messageOf(error)}`));
