/** What a run's report adds to the shared look. */
export const RUN_STYLE = `
#answer h2 { margin: 0; padding: 0; border: 0 }
#answer .cards { margin-top: .5rem }
h4 { margin: 1.2rem 0 0; font-size: .95rem; break-after: avoid }
.listing td { white-space: nowrap }
figure.wide { grid-column: 1 / -1 }
#view { position: relative; display: grid; grid-template-columns: repeat(var(--abreast), 1fr); gap: 6px;
  cursor: grab; touch-action: pan-y !important; user-select: none; outline-offset: 3px }
#view:active { cursor: grabbing }
#view canvas { position: absolute; width: 100%; height: 100% }
.pane { position: relative; display: flex; flex-direction: column; justify-content: space-between; min-width: 0;
  height: clamp(15rem, 52vh, 27rem); padding: .4rem .6rem; border-top: 4px solid; pointer-events: none }
.pane p { margin: 0; font-size: .9rem }
.instant { float: right; color: var(--soft); font-variant-numeric: tabular-nums }
.transport, .options { display: flex; align-items: center; gap: .5rem 1rem; margin: .7rem 0 }
.options { flex-wrap: wrap; font-size: .9rem }
.options > * { white-space: nowrap }
button, select { padding: .3rem .55rem; border: 1px solid #b9c0cb; border-radius: 6px; background: #fff; color: inherit;
  font: inherit; cursor: pointer }
input { accent-color: var(--ink) }
#play { width: 5rem; border-color: var(--ink); background: var(--ink); color: #fff; font-weight: 600 }
#scrub { flex: 1; min-width: 0 }
#time { min-width: 3.8rem; text-align: right; font-variant-numeric: tabular-nums }
#key, .help, .pane .parts { color: var(--soft); font-size: .85rem }
#key > span, .parts > span { display: inline-block; margin-right: 1rem }
.ramp { display: inline-block; width: 7rem; height: .7em; margin: 0 .3em }
kbd { padding: 0 .3em; border: 1px solid var(--line); border-radius: 4px; background: var(--wash); font: inherit }
#stills { display: none }
#stills.shown { display: block }
#stills figcaption { color: inherit; font-weight: 600 }
@media (hover: none) { .help span { display: none } }
@media (max-width: 40rem) {
  #view { grid-template-columns: 1fr } .pane { height: clamp(12rem, 32vh, 18rem) } .help span { display: none }
}
@media print { #player, .cursor { display: none } #stills { display: block } }
`;
