@param TicketPage page
!{StateMap map = page.map();}
<section id="map" class="panel">
  <h2>Path</h2>
  <svg class="map" viewBox="0 0 ${StateMap.WIDTH} ${map.height()}" role="img" aria-label="${map.description()}">
    <defs>
      @for(StateMap.Mark mark : java.util.List.of(StateMap.Mark.POSSIBLE, StateMap.Mark.TAKEN))
        <marker id="tip-${mark.css()}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
          <path d="M0 0L8 4L0 8z"></path>
        </marker>
      @endfor
    </defs>
    @for(StateMap.Arrow arrow : map.arrows())
      <path class="arrow ${arrow.mark().css()}" d="${arrow.path()}" marker-end="${arrow.mark() == StateMap.Mark.UNUSED ? null : "url(#tip-" + arrow.mark().css() + ")"}" data-edge="${arrow.from()} ${arrow.to()}"><title>${arrow.hint()}</title></path>
    @endfor
    @for(StateMap.Box box : map.boxes())
      <g class="${box.mark().css()} ${page.tone(box.state()).css()}" data-state="${box.state()}">
        <rect x="${StateMap.LEFT}" y="${box.top()}" width="${StateMap.BOX_WIDTH}" height="${StateMap.BOX_HEIGHT}" rx="9"></rect>
        <text x="${StateMap.WIDTH / 2}" y="${box.top() + StateMap.BOX_HEIGHT / 2}">${Format.label(box.state())}</text>
      </g>
    @endfor
  </svg>
  <p class="legend"><span class="taken">Taken</span> <span class="possible">Exits from this state</span></p>
</section>
