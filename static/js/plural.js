/** Gives a count with its noun, such as "1 pin" or "1,200 responses". */
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
