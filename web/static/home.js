import { FIRST_SCENARIO, Session } from "./session.js";

new Session().run(new URLSearchParams(FIRST_SCENARIO));
