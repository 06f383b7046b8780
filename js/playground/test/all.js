// One process runs them all, so that the page is built and the browser started once.

import "./answers.js";
import "./scenes.js";
import "./editing.js";
import "./sharing.js";
import "./code.js";
