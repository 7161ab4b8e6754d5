"""Common field names in Spanish, Portuguese, French, German, Indonesian and Turkish, so that they get examples too."""

_FOREIGN = {
    "name": "nombre nome nom nama isim",
    "first name": "prenom vorname",
    "last name": "apellido apellidos sobrenome nachname soyad",
    "email": "correo courriel eposta",
    "phone": "telefono telefone celular telefon telepon",
    "address": "direccion endereco logradouro rua calle adresse strasse alamat adres",
    "apartment": "complemento",
    "city": "ciudad cidade bairro barrio ville stadt kota sehir",
    "country": "pais pays negara ulke",
    "title": "titulo titre titel judul baslik",
    "description": "descripcion descricao beschreibung deskripsi aciklama",
    "comment": "comentario mensaje mensagem observacao observaciones contenido conteudo commentaire contenu yorum",
    "author": "autor auteur penulis yazar",
    "brand": "marca marque",
    "price": "precio preco valor monto prix montant preis harga fiyat",
    "quantity": "cantidad quantidade quantite menge jumlah adet",
    "age": "edad idade umur",
    "date": "fecha datum tanggal tarih",
    "number": "numero nummer nomor",
    "code": "codigo kode",
    "type": "tipo categoria categorie kategori",
    "image": "imagen imagem foto gambar resim",
    "reason": "motivo",
}
_ENGLISH = {word: english for english, words in _FOREIGN.items() for word in words.split()}


def in_english(words: str) -> str:
    """These languages mostly put the noun first, so `fecha registro` gives `date`."""
    return next((_ENGLISH[word] for word in words.split()[:1] if word in _ENGLISH and not words.endswith(" id")), words)
