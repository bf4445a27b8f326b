// A shopping cart. Every amount is in cents.
import { discount } from "./discounts.js";

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 490;

export function subtotal(cart) {
  return cart.items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function shipping(cart) {
  return subtotal(cart) >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function total(cart, today = new Date()) {
  const goods = subtotal(cart);
  return goods - discount(cart.code, goods, today) + shipping(cart);
}
