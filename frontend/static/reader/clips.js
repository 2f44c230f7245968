// The reader's page for a study of clips.

// Modules run in this order, so each extends the one before, and the page starts with all in place.
import "./designs/index.js";
import "./clips/index.js";
import "./designs/clips/index.js";
import "./main.js";
