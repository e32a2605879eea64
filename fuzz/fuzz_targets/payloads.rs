//! A webhook, as headers, an empty line and a body, sent to a source of each kind.

#![no_main]

use synapse_core::reaction::{Source, SourceKind};
use synapse_core::sources::{Delivery, Unpacked, service};
use synapse_core::{Limits, Timestamp};

libfuzzer_sys::fuzz_target!(|request: &[u8]| {
    let (head, body) = request.split_at(request.windows(2).position(|pair| pair == b"\n\n").map_or(0, |at| at + 2));
    // HTTP has no NUL in a header.
    let head = String::from_utf8_lossy(head).replace('\0', "");
    let headers = head.lines().filter_map(|line| line.split_once(':')).map(|(name, value)| (name.into(), value.into()));
    let delivery = Delivery { headers: headers.collect(), query: String::new(), body: body.into() };
    for &kind in SourceKind::ALL {
        let source = Source {
            allow_senders: vec!["1".into()],
            bot_name: Some("desk_bot".into()),
            ..Source::new("shop".into(), kind, "whsec_c2VjcmV0".into())
        };
        _ = service(kind).verify(&delivery, &source.secret, Timestamp::default());
        let parcels = match service(kind).unpack(&delivery, Limits::default().json_depth) {
            Ok(Unpacked::One(parcel)) => vec![parcel],
            Ok(Unpacked::Batch(parcels)) => parcels,
            Ok(Unpacked::Handshake(_)) | Err(_) => continue,
        };
        for mut parcel in parcels {
            service(kind).screen(&source, &mut parcel.payload);
            let reading = service(kind).read(&source, &parcel.kind, &parcel.payload).reading;
            // PostgreSQL refuses it.
            assert!(
                ![&parcel.kind, &reading.request, &reading.key().unwrap_or_default()]
                    .iter()
                    .any(|it| it.contains('\0'))
            );
        }
    }
});
