/** The fonts come in through a module, so that the build lists their license with the others. */

import serif from "@fontsource/alegreya/files/alegreya-latin-700-normal.woff2";
import sans from "@fontsource/alegreya-sans/files/alegreya-sans-latin-500-normal.woff2";
import boldSans from "@fontsource/alegreya-sans/files/alegreya-sans-latin-700-normal.woff2";

document.fonts
  .add(new FontFace("Alegreya", `url(${serif})`, { weight: "700" }))
  .add(new FontFace("Alegreya Sans", `url(${sans})`, { weight: "400 500" }))
  .add(new FontFace("Alegreya Sans", `url(${boldSans})`, { weight: "700" }));
