import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./cart.js";

const cart = (price, code) => ({ items: [{ price, quantity: 1 }], code });

test("a share comes off the goods, however the code is typed", () => {
  assert.equal(total(cart(6000, " welcome10 ")), 5400);
});

test("an expired code changes nothing", () => {
  assert.equal(total(cart(6000, "SPRING5"), new Date("2030-07-01")), 6000);
});

test("a code never pays for shipping", () => {
  assert.equal(total(cart(300, "SPRING5"), new Date("2030-04-01")), 490);
});
