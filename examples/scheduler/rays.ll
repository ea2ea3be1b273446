; rays.ll - A ray-generation shader that bounces, and casts a shadow ray from a
; function of its own at each hit.

; The hit shader writes the payload, which is 0 for a miss.
declare void @trace(i32 %direction, i32* %payload) "igc-suspend"

define internal i32 @light(i32 %hit) {
  %payload = alloca i32
  %direction = xor i32 %hit, 85
  call void @trace(i32 %direction, i32* %payload)
  %blocker = load i32, i32* %payload
  %is.lit = icmp eq i32 %blocker, 0
  %dim = lshr i32 %hit, 4
  %color = select i1 %is.lit, i32 %hit, i32 %dim
  ret i32 %color
}

define void @raygen(i32* %image, i32 %pixel) {
entry:
  %payload = alloca i32
  br label %bounce
bounce:
  %depth = phi i32 [ 0, %entry ], [ %deeper, %shade ]
  %direction = phi i32 [ %pixel, %entry ], [ %hit, %shade ]
  %sum = phi i32 [ 1, %entry ], [ %more, %shade ]
  call void @trace(i32 %direction, i32* %payload)
  %hit = load i32, i32* %payload
  %missed = icmp eq i32 %hit, 0
  br i1 %missed, label %done, label %shade
shade:
  %color = call i32 @light(i32 %hit)
  %weighted = lshr i32 %color, %depth
  %more = add i32 %sum, %weighted
  %deeper = add i32 %depth, 1
  %goes.on = icmp ult i32 %deeper, 6
  br i1 %goes.on, label %bounce, label %done
done:
  %total = phi i32 [ %sum, %bounce ], [ %more, %shade ]
  %place = getelementptr i32, i32* %image, i32 %pixel
  store i32 %total, i32* %place
  ret void
}
